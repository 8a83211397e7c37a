// Start the playground.

import { setUpPreferences } from "./preferences.js";
import { offerVoices, setUpRequest, showAsked } from "./request.js";
import { setUpResults } from "./results.js";
import { setUpUpload } from "./upload.js";
import { loadVoices, setUpVoices } from "./voices.js";

for (const button of document.querySelectorAll("dialog .cancel")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

setUpVoices(offerVoices);
setUpPreferences();
await Promise.all([setUpRequest(), setUpUpload()]);
await setUpResults(showAsked);
loadVoices();
