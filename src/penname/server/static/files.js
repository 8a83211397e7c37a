// Get the files that were dropped, folders and all, and read them before they are sent.
//
// A browser reports a file that it cannot read in mid-upload as a failure of the network.

const MOST_FILES = 1000; // the server's limit

/** Call it during the event, after which the browser takes the items away. */
export async function droppedFiles(transfer) {
  const dropped = [...transfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) await gather(entry, files);
    else files.push(file);
  }
  if (!files.length) throw new Error("That folder has no files in it. Drop one that has, or choose the files.");
  return files;
}

/** Hidden files and folders are left out. */
async function gather(folder, files) {
  const settle = (start) => new Promise(start).catch(() => {
    throw new Error(`Cannot read all of the folder “${folder.name}”. Choose its files instead.`);
  });
  const reader = folder.createReader();
  for (let batch; (batch = await settle((...ends) => reader.readEntries(...ends))).length; ) {
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) await gather(entry, files);
      else files.push(await settle((...ends) => entry.file(...ends)));
      if (files.length >= MOST_FILES) throw new Error("That folder has over 999 files. Choose fewer, or use “penname learn” in a terminal.");
    }
  }
}

/** A copy in memory, or undefined if the file has changed or gone since it was chosen. */
export const copyOf = (file) => file.arrayBuffer().then((bytes) => new File([bytes], file.name), () => undefined);
