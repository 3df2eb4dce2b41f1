<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  const {
    icon: Icon,
    label,
    small = false,
    ...rest
  }: { icon: LucideIcon; label: string; small?: boolean } & HTMLButtonAttributes = $props();
</script>

<button type="button" class={['quiet icon', { small }]} title={label} aria-label={label} {...rest}>
  <Icon size={small ? 15 : 17} />
</button>
