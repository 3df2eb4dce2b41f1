# `npm run package` builds the installer for the platform that it runs on, from what main/setup/stage.ts lays out.
appId: app.tapescript.workstation
productName: Tapescript
icon: renderer/icon.svg
directories:
  app: dist/stage/app
  output: dist/installers
# The back end, with stock Node and ffmpeg. It is outside the archive, which only Electron could read.
extraResources:
  - from: dist/stage/resources
    to: .
# Native code runs on the shipped Node, never in Electron.
npmRebuild: false
publish: null

electronFuses:
  runAsNode: false
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, tar.gz]
  category: AudioVideo
  mimeTypes:
    [audio/x-wav, audio/mpeg, audio/mp4, audio/flac, audio/ogg, video/mp4, video/quicktime, video/x-matroska]
appImage:
  # The default adds --no-sandbox.
  executableArgs: []

mac:
  target: dmg
  category: public.app-category.productivity
  fileAssociations:
    - ext: [wav, mp3, m4a, flac, ogg, opus, aiff, mp4, mov, mkv]
      name: Recording
      role: Viewer
      rank: Alternate

# No file associations here: the installer would make Tapescript the default player.
win:
  target: [nsis, zip]
nsis:
  # Annotators often have no administrator's rights.
  oneClick: true
  perMachine: false
