<script lang="ts">
  import { untrack } from 'svelte';
  import { call } from '../api.ts';
  import { provide } from '../keys/keys.ts';
  import SidePanel from '../panels/SidePanel.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { t } from '../strings/index.ts';
  import { actionsOf } from './actions.ts';
  import type { Desk } from './desk.svelte.ts';
  import DeskBanners from './DeskBanners.svelte';
  import FindBar from './FindBar.svelte';
  import NoText from './NoText.svelte';
  import SoundDeck from './SoundDeck.svelte';
  import { spokenAt } from './spoken-word.ts';
  import TextToolbar from './TextToolbar.svelte';

  const props: { desk: Desk } = $props();
  const desk = untrack(() => props.desk);
  const { player, text, sync } = desk;
  const recordingId = desk.recording.id;

  const timecodes = $derived(desk.timecodeAt(0)?.concat(desk.recording.timecode?.rate ?? ''));
  const hasText = $derived(desk.draft.paragraphs.length > 0);

  $effect(() => {
    const withdraw = untrack(() => provide(actionsOf(desk)));
    const onRevision: typeof app.onRevision = (id, revision) => {
      if (id === undefined || id === recordingId) sync.hear(revision);
    };
    app.onRevision = onRevision;
    sync.hear();
    text.editor.focus();
    return () => {
      withdraw();
      if (app.onRevision === onRevision) app.onRevision = undefined;
      desk.close();
    };
  });

  $effect(() => {
    const settings = [!desk.canEdit || !hasText, t('Transcript'), timecodes] as const;
    untrack(() => text.configure(settings[0], settings[1]));
  });
  $effect(() => player.setSpeed(app.preferences.speed));

  // The speech is known as soon as there is text.
  $effect(() => {
    if (hasText) void call('speech', { recordingId }).then((speech) => (player.speech = speech));
  });

  let followedJumps = 0;
  $effect(() => {
    const { timeMs, jumps, isPlaying } = player;
    const follows = jumps !== followedJumps ? 'always' : isPlaying ? 'when idle' : 'never';
    followedJumps = jumps;
    if (desk.draft.paragraphs.length > 0) untrack(() => text.light(timeMs, follows));
  });

  $effect(() => {
    const atMs = app.place?.atMs;
    if (atMs === undefined) return;
    untrack(() => {
      player.jumpTo(atMs);
      text.select(spokenAt(text.editor.state, atMs) ?? text.selection);
      text.editor.focus();
    });
  });

  const onbeforeunload = (event: Event) => !sync.isSaved && event.preventDefault();
</script>

<svelte:window {onbeforeunload} />

<div class="desk">
  <main>
    <TextToolbar {desk} />
    <FindBar {desk} />
    <DeskBanners {desk} />
    <div
      class="transcript grow"
      hidden={!hasText}
      style:--label-width={timecodes ? '15.5rem' : '13rem'}
      style:--text-size="{app.preferences.textSize}px"
      {@attach (box: HTMLElement) => box.append(text.editor.dom)}
    ></div>
    {#if !hasText}<NoText {desk} />{/if}
  </main>
  <SidePanel {desk} />
  <SoundDeck {desk} />
</div>

<style>
  .desk {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr) clamp(18rem, 25vw, 23rem);
    min-height: 0;
  }
  main {
    display: flex;
    flex-direction: column;
    background: var(--surface);
  }
  .transcript {
    min-height: 0;
    contain: strict;
  }
</style>
