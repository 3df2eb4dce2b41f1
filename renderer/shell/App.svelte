<script lang="ts">
  import Unplug from '@lucide/svelte/icons/unplug';
  import { messageOf } from '../../core/errors.ts';
  import { desktop } from '../api.ts';
  import Editor from '../editor/Editor.svelte';
  import { onKeyDown, onKeyUp, provide } from '../keys/keys.ts';
  import ShortcutSheet from '../keys/ShortcutSheet.svelte';
  import { chooseMedia } from '../library/adding.svelte.ts';
  import DropTarget from '../library/DropTarget.svelte';
  import Library from '../library/Library.svelte';
  import ModelsDialog from '../library/ModelsDialog.svelte';
  import SearchDialog from '../library/SearchDialog.svelte';
  import Empty from '../parts/Empty.svelte';
  import Menu from '../parts/Menu.svelte';
  import QuestionDialog from '../parts/QuestionDialog.svelte';
  import { locale, t } from '../strings/index.ts';
  import ProjectExportDialog from '../transfer/ProjectExportDialog.svelte';
  import { app } from './app.svelte.ts';
  import { messages } from './messages.svelte.ts';
  import LicencesDialog from './LicencesDialog.svelte';
  import ProjectBanners from './ProjectBanners.svelte';
  import SettingsDialog from './SettingsDialog.svelte';
  import Toasts from './Toasts.svelte';

  const DIALOGS = {
    search: SearchDialog,
    models: ModelsDialog,
    settings: SettingsDialog,
    shortcuts: ShortcutSheet,
    export: ProjectExportDialog,
    licences: LicencesDialog,
  };

  void app.start();
  provide({
    library: () => app.go(undefined),
    add: () => chooseMedia('files'),
    search: () => (app.dialog = 'search'),
    models: () => (app.dialog = 'models'),
    settings: () => (app.dialog = 'settings'),
    shortcuts: () => (app.dialog = 'shortcuts'),
  });

  const recording = $derived(
    app.isReady ? app.library.recordings.find(({ id }) => id === app.place?.recordingId) : undefined,
  );

  const theme = $derived(app.isReady ? app.preferences.theme : 'system');
  $effect.pre(() => {
    document.documentElement.lang = locale();
  });
  $effect.pre(() => {
    document.documentElement.dataset.theme = theme;
  });

  /** No action fails in silence. */
  function onunhandledrejection(event: PromiseRejectionEvent): void {
    const reason: unknown = event.reason;
    // Requests are given up when what they were for has gone, and Svelte has a name of its own for that.
    if (reason instanceof Error && ['AbortError', 'StaleReactionError'].includes(reason.name))
      event.preventDefault();
    else messages.warn(t('That could not be done.'), messageOf(reason));
  }
</script>

<svelte:window
  onkeydowncapture={onKeyDown}
  onkeyupcapture={onKeyUp}
  onblur={() => onKeyUp()}
  {onunhandledrejection}
/>

{#if app.isReady}
  {#if !app.isConnected}
    <div class="banner grave" role="alert">
      <Unplug size={16} />
      {t(
        desktop
          ? 'Reconnecting… Editing waits until then.'
          : 'Tapescript has stopped. Start it again and open its new address; saved work is safe.',
      )}
    </div>
  {/if}
  <ProjectBanners />
  {#if recording}
    <!-- The editor begins anew once the length is known, and when the sound is another. -->
    {#key JSON.stringify([recording.id, recording.durationMs > 0, recording.audio])}<Editor
        {recording}
      />{/key}
  {:else}
    <Library />
  {/if}
  {#if app.dialog}
    {const OpenDialog = $derived(DIALOGS[app.dialog])}
    <OpenDialog />
  {/if}
  {#if messages.question}{#key messages.question}<QuestionDialog question={messages.question} />{/key}{/if}
  <DropTarget />
  <Menu />
  <Toasts />
{:else if app.startFailure}
  <main class="row grow">
    <Empty icon={Unplug} title={t('Tapescript cannot be reached')} text={app.startFailure} />
  </main>
{/if}
