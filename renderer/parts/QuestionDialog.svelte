<script lang="ts">
  import { untrack } from 'svelte';
  import { messageOf } from '../../core/errors.ts';
  import { desktop } from '../api.ts';
  import { messages, unquoted, type Question } from '../shell/messages.svelte.ts';
  import { t } from '../strings/index.ts';
  import Dialog from './Dialog.svelte';

  const props: { question: Question } = $props();
  const question = untrack(() => props.question);
  const { title, text, field, action, isDangerous, answer } = question;
  let typed = $state(field?.value ?? '');
  let failure = $state('');
  let isBusy = $state(false);

  function close(): void {
    // An answer may have asked the next question.
    if (messages.question === question) messages.question = undefined;
  }

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    isBusy = true;
    try {
      await answer(field?.browses ? unquoted(typed) : typed);
      close();
    } catch (error) {
      failure = messageOf(error);
    }
    isBusy = false;
  }

  async function browse(what: 'files' | 'folder'): Promise<void> {
    typed = (await desktop?.choose(what))?.at(0) ?? typed;
  }
</script>

<Dialog {title} onclose={close}>
  <form class="stack" {onsubmit}>
    {#if text}<p class="soft">{text}</p>{/if}
    {#if field}
      <label class="field">
        <span>{field.label}</span><input data-first required={!field.isOptional} bind:value={typed} />
      </label>
    {/if}
    {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    <div class="row">
      {#each (desktop && field?.browses) ?? [] as what (what)}
        <button type="button" onclick={() => browse(what)}>
          {t(what === 'files' ? 'Choose files' : 'Choose a folder')}
        </button>
      {/each}
      <span class="grow"></span>
      <button type="button" onclick={close}>{t('Cancel')}</button>
      <button class={['primary', { dangerous: isDangerous }]} disabled={isBusy}>
        {t(isBusy ? 'Working…' : action)}
      </button>
    </div>
  </form>
</Dialog>
