<script lang="ts">
  import { DEVICE_NAMES, type DeviceView } from '../../core/devices.ts';
  import { messageOf } from '../../core/errors.ts';
  import { call } from '../api.ts';
  import { t } from '../strings/index.ts';
  import { app } from './app.svelte.ts';
  import { messages } from './messages.svelte.ts';

  let view = $state.raw<DeviceView>();
  let failure = $state('');

  async function look(): Promise<void> {
    view = await call('devices', {});
  }
  void look();

  async function install(path: string | null): Promise<void> {
    [view, failure] = [undefined, ''];
    await call('installCuda', { path }).catch((error: unknown) => (failure = messageOf(error)));
    await look();
  }

  function askForFile(): void {
    messages.question = {
      title: t('Install the CUDA provider'),
      text: t('Choose the package Microsoft.ML.OnnxRuntime.Gpu.Linux from a disk.'),
      field: { label: t('Path of a file or folder'), browses: ['files'] },
      action: 'Import',
      answer: install,
    };
  }
</script>

<div class="stack" aria-live="polite">
  {#if view}
    {const isOnGpu = $derived(view.gpus > 0 && app.preferences.usesGpu)}
    <p>
      {isOnGpu
        ? t('Models run on {device}. GPUs: {count}.', { device: DEVICE_NAMES[view.device], count: view.gpus })
        : t('Models run on the CPU. Cores: {count}.', { count: view.threads })}
      {#if view.gpus + view.refusals.length === 0}{t('No GPU was found.')}{/if}
    </p>
    {#each view.refusals as { device, reason } (device)}<p class="fine" lang="en">
        {DEVICE_NAMES[device]}: {reason}.
      </p>{/each}
    {#if view.cudaProvider === 'absent'}
      <p class="fine">
        {t('An NVIDIA GPU needs the CUDA provider, a download of several hundred MB from nuget.org.')}
      </p>
      <div class="row">
        <button onclick={() => install(null)}>{t('Install the CUDA provider')}</button>
        <button onclick={askForFile}>{t('From a file…')}</button>
      </div>
    {/if}
  {:else}
    <p class="soft">{t('Working…')}</p>
  {/if}
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
</div>

<style>
  .failure {
    overflow-wrap: anywhere;
  }
</style>
