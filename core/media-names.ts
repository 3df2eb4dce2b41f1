const EXTENSIONS = new Set(
  `3g2 3ga 3gp aac ac3 aif aifc aiff amr ape asf au avi awb bwf caf ds2 dss dts dv eac3 flac flv gsm m2ts m4a m4b m4v
  mka mkv mov mp2 mp3 mp4 mpa mpeg mpg mts mxf oga ogg ogv opus ra rf64 rm sph spx ts tta vob w64 wav weba webm wma wmv wv`.split(
    /\s+/,
  ),
);

/** Which files of a folder are recordings. macOS leaves a hidden `._` file beside each on a memory card. */
export const isMediaName = (name: string): boolean =>
  !name.startsWith('.') &&
  name.includes('.') &&
  EXTENSIONS.has(name.slice(name.lastIndexOf('.') + 1).toLowerCase());
