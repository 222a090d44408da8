"use strict";

for (const wipe of document.querySelectorAll(".wipe")) {
  const show = () => {
    wipe.style.setProperty("--place", `${wipe.querySelector("[type=range]").value}%`);
    wipe.dataset.overlay = wipe.querySelector("[type=radio]:checked").value;
  };
  wipe.addEventListener("input", show);
  // A browser may restore the controls when the page is reloaded.
  window.addEventListener("pageshow", show);
}
