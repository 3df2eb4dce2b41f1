<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import Dialog from '../parts/Dialog.svelte';
  import { app } from '../shell/app.svelte.ts';
  import { t, type Words } from '../strings/index.ts';
  import { COMMAND_GROUPS, COMMANDS, PRESETS, type Command } from './commands.ts';
  import { anyDigit, keyOf, keysOf, spell } from './keys.ts';

  let listening = $state<Command>();
  let outcome = $state('');

  const groups = Object.entries(COMMAND_GROUPS).map(([title, commands]) => ({
    title: title as Words,
    commands: Object.keys(commands) as Command[],
  }));
  const labelOf = (command: Command): string => t(COMMANDS[command][0]);
  const without = (command: Command, key: string): string[] =>
    keysOf(command).filter((other) => other !== key);
  const rebind = (changes: Record<string, string[]>) =>
    app.prefer({ shortcuts: { ...app.preferences.shortcuts, ...changes } });

  function onkeydown(event: KeyboardEvent, command: Command): void {
    const pressed = listening === command ? keyOf(event) : undefined;
    if (pressed === undefined || pressed === 'Tab' || pressed === 'Shift+Tab') return;
    event.preventDefault();
    const key = command === 'speakerNumber' ? anyDigit(pressed) : pressed;
    if (command === 'speakerNumber' && key === pressed) return;
    const owner = (Object.keys(COMMANDS) as Command[]).find(
      (other) => other !== command && keysOf(other).includes(key),
    );
    outcome = owner
      ? t('{key} was taken from “{command}”.', { key: spell(key), command: labelOf(owner) })
      : '';
    listening = undefined;
    void rebind({
      ...(owner && { [owner]: without(owner, key) }),
      [command]: [key, ...without(command, key)],
    });
  }
</script>

<Dialog title={t('Keyboard shortcuts')} width="62rem" onclose={() => (app.dialog = undefined)}>
  <div class="row">
    <span class="soft">{t('Start from')}</span>
    {#each Object.entries(PRESETS) as [name, shortcuts] (name)}
      <button onclick={() => app.prefer({ shortcuts })}>{name}</button>
    {/each}
    <span class="soft grow outcome" role="status">{outcome}</span>
  </div>
  <div class="groups">
    {#each groups as { title, commands } (title)}
      <section>
        <h3 class="eyebrow">{t(title)}</h3>
        {#each commands as command (command)}
          <div class="row command">
            <span class="grow">{labelOf(command)}</span>
            {#each keysOf(command) as key (key)}
              <button
                class="key"
                title={t('Remove')}
                aria-label="{t('Remove')}: {labelOf(command)}, {spell(key)}"
                onclick={() => rebind({ [command]: without(command, key) })}
              >
                {spell(key)}<X size={11} />
              </button>
            {/each}
            <button
              class={['quiet small', { icon: listening !== command }]}
              aria-label="{t('Add a key')}: {labelOf(command)}"
              aria-pressed={listening === command}
              onclick={() => (listening = listening === command ? undefined : command)}
              onblur={() => (listening = undefined)}
              onkeydown={(event) => onkeydown(event, command)}
            >
              {#if listening === command}{t('Press a key')}{:else}<Plus size={14} />{/if}
            </button>
          </div>
        {/each}
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    columns: 26rem;
    column-gap: 2.5rem;
  }
  section {
    break-inside: avoid;
    padding-bottom: 1rem;
  }
  .command {
    gap: 0.25rem;
    min-height: 1.9rem;
  }
  .outcome {
    text-align: end;
  }
  .key {
    min-height: 1.5rem;
    padding: 0 0.3rem 0 0.45rem;
    gap: 0.25rem;
    font-size: 0.75rem;
    background: var(--sunken);
  }
  .key:not(:hover, :focus-visible) :global(svg) {
    opacity: 0.35;
  }
</style>
