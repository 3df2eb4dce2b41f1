<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { menu, speakerColour, type MenuItem } from './menu.svelte.ts';

  const MARGIN = 8;

  function place(element: HTMLElement): void {
    if (!menu.open) return;
    const { left, top, bottom } = menu.open.beside;
    element.showPopover();
    const { width, height } = element.getBoundingClientRect();
    element.style.left = `${Math.min(left, innerWidth - width - MARGIN)}px`;
    element.style.top = `${Math.max(bottom + height + MARGIN > innerHeight ? top - height - 4 : bottom + 4, MARGIN)}px`;
    opener = document.activeElement;
    (element.querySelector<HTMLElement>('.is-chosen') ?? element.querySelector('button'))?.focus();
  }

  let opener: Element | null = null;

  function close(): void {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    menu.open = undefined;
  }

  function choose({ run }: MenuItem): void {
    close();
    run();
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const buttons = [...event.currentTarget.querySelectorAll('button')];
    const at = buttons.indexOf(document.activeElement as HTMLButtonElement);
    const to = (
      { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 } as Partial<
        Record<string, number>
      >
    )[event.key];
    if (to !== undefined) buttons.at(to)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
  }
</script>

{#if menu.open}
  {#key menu.open}<section aria-label={menu.open.title}>
      <div
        role="menu"
        tabindex="-1"
        popover="auto"
        aria-label={menu.open.title}
        {onkeydown}
        ontoggle={({ newState }) => newState === 'closed' && (menu.open = undefined)}
        {@attach place}
      >
        {#each menu.open.items as item (item)}
          <button
            role="menuitem"
            class={['quiet', { failure: item.isDangerous, 'is-chosen': item.isChosen }]}
            onclick={() => choose(item)}
          >
            {#if item.colour !== undefined}<span class="dot" style:color={speakerColour(item.colour)}
              ></span>{/if}
            <span class="grow clipped">{item.label}</span>
            {#if item.isChosen}<Check size={15} />{/if}
            {#if item.key}<kbd>{item.key}</kbd>{/if}
          </button>
        {/each}
      </div>
    </section>{/key}
{/if}

<style>
  div {
    inset: auto;
    min-width: 12rem;
    max-width: 24rem;
    max-height: 70vh;
    margin: 0;
    padding: 0.3rem;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
    color: var(--ink);
    box-shadow: var(--shadow);
  }
  button {
    display: flex;
    gap: 0.55rem;
    width: 100%;
    font-weight: 400;
    text-align: start;
    outline-offset: -2px;
  }
</style>
