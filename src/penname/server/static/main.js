// Start the playground.

import { offerVoices, setUpDesk } from "./desk.js";
import { setUpUpload } from "./upload.js";
import { loadVoices, setUpVoices } from "./voices.js";

for (const button of document.querySelectorAll("dialog .cancel")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

setUpDesk();
setUpVoices(offerVoices);
setUpUpload(loadVoices);
loadVoices();
