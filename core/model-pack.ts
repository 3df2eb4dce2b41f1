/** A pack is a tar file that begins with this entry, and so with its name. */
export const PACK_MANIFEST = 'tapescript-models.json';

export const isModelPack = async (file: Blob): Promise<boolean> =>
  (await file
    .slice(0, PACK_MANIFEST.length)
    .text()
    .catch(() => '')) === PACK_MANIFEST;
