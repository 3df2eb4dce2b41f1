<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import Highlighter from '@lucide/svelte/icons/highlighter';
  import Quote from '@lucide/svelte/icons/quote';
  import Redo from '@lucide/svelte/icons/redo-2';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import TextSearch from '@lucide/svelte/icons/text-search';
  import Undo from '@lucide/svelte/icons/undo-2';
  import User from '@lucide/svelte/icons/user-round';
  import type { Command } from '../keys/commands.ts';
  import { hint, provide, run } from '../keys/keys.ts';
  import IconButton from '../parts/IconButton.svelte';
  import { t, type Words } from '../strings/index.ts';
  import AgainDialog from './AgainDialog.svelte';
  import type { Desk } from './desk.svelte.ts';
  import { showSpeakerMenu } from './speaker-menu.ts';

  const { desk }: { desk: Desk } = $props();
  const isOff = $derived(!desk.canEdit || desk.draft.paragraphs.length === 0);
  let asksAgain = $state(false);

  $effect(() => provide({ again: () => (asksAgain = desk.canEdit && desk.recording.durationMs > 0) }));
</script>

{#snippet tool(
  command: Command,
  Icon: LucideIcon,
  label: Words,
  onclick: (event: Event) => unknown = () => run(command),
)}
  <button class="quiet" title={hint(command)} disabled={isOff} {onclick}>
    <Icon size={16} /><span>{t(label)}</span>
  </button>
{/snippet}

<!-- A press on a tool leaves the caret in the text. -->
<div
  class="row"
  role="toolbar"
  tabindex="-1"
  aria-label={t('Text')}
  onmousedown={(event) => event.preventDefault()}
>
  <IconButton
    icon={Undo}
    label={hint('undo')}
    disabled={!desk.canEdit || !desk.status.canUndo}
    onclick={() => run('undo')}
  />
  <IconButton
    icon={Redo}
    label={hint('redo')}
    disabled={!desk.canEdit || !desk.status.canRedo}
    onclick={() => run('redo')}
  />
  <hr />
  {@render tool('chooseSpeaker', User, 'Speaker', (event) => showSpeakerMenu(desk, event))}
  {@render tool('check', CheckCheck, 'Checked')}
  {@render tool('quote', Highlighter, 'Highlight')}
  {@render tool('cite', Quote, 'Copy quote')}
  {@render tool('offRecord', EyeOff, 'Off the record')}
  {@render tool('again', RefreshCw, 'Transcribe again')}
  <span class="grow"></span>
  <IconButton
    icon={TextSearch}
    label={hint('find')}
    disabled={desk.draft.paragraphs.length === 0}
    onclick={() => run('find')}
  />
</div>
{#if asksAgain}<AgainDialog {desk} onclose={() => (asksAgain = false)} />{/if}

<style>
  div {
    flex: none;
    gap: 0.15rem;
    height: 2.75rem;
    padding: 0 0.75rem;
    border-bottom: 1px solid var(--line);
    container-type: inline-size;
  }
  hr {
    height: 1.25rem;
    margin: 0 0.4rem;
    border: 0;
    border-left: 1px solid var(--line);
  }
  button {
    font-size: 0.8125rem;
  }
  button :global(svg) {
    color: var(--soft);
  }
  @container (width < 52rem) {
    button span {
      display: none;
    }
  }
</style>
