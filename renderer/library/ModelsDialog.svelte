<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { call } from '../api.ts';
  import Dialog from '../parts/Dialog.svelte';
  import IconButton from '../parts/IconButton.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { messages } from '../shell/messages.svelte.ts';
  import { size, t } from '../strings/index.ts';
  import ModelRow from './ModelRow.svelte';
  import { askToImport, askToRemove } from './models.ts';

  const pull = (id: string) => call('pullModels', { ids: [id] });

  function askForName(): void {
    messages.question = {
      title: t('Download another model'),
      text: t('Any Whisper model on Hugging Face will do. Its size is looked up first.'),
      field: { label: t('Its id, such as openai/whisper-base') },
      action: 'Look up',
      async answer(typed) {
        const { id, bytes } = await call('lookUpModel', { id: typed });
        messages.question = {
          title: t('Download {size}', { size: size(bytes) }),
          text: id,
          action: 'Download',
          answer: () => pull(id),
        };
      },
    };
  }
</script>

<Dialog title={t('Models')} width="46rem" onclose={() => (app.dialog = undefined)}>
  <p class="soft">
    {t('A download that you start here is the only use that Tapescript makes of the network.')}
  </p>
  <ul>
    {#each app.models as model (model.id)}
      <ModelRow {model}>
        <div class="row action">
          {#if model.isInstalled}
            <span class="row installed"><Check size={15} />{t('Installed')}</span>
            <IconButton
              icon={Trash}
              label="{t('Delete')}: {model.id}"
              onclick={() => askToRemove(model.id)}
            />
          {:else}
            <button aria-label="{t('Download')}: {model.id}" onclick={() => pull(model.id)}>
              {t('Download')}
            </button>
          {/if}
        </div>
      </ModelRow>
    {/each}
  </ul>
  <div class="row">
    <button onclick={askToImport}>{t('Import from a disk')}</button>
    <button onclick={askForName}>{t('Download another model')}</button>
  </div>
</Dialog>

<style>
  .action {
    justify-content: end;
    width: 10.5rem;
  }
  .installed {
    gap: 0.25rem;
    color: var(--good);
    font-size: 0.8125rem;
    white-space: nowrap;
  }
</style>
