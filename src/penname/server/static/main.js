// Start the playground.

import { offerVoices, setUpRequest, showAsked } from "./request.js";
import { setUpResults } from "./results.js";
import { setUpUpload } from "./upload.js";
import { loadVoices, setUpVoices } from "./voices.js";

for (const button of document.querySelectorAll("dialog .cancel")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

setUpVoices(offerVoices);
await Promise.all([setUpRequest(), setUpResults(showAsked), setUpUpload()]);
loadVoices();
