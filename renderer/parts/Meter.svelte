<script lang="ts">
  import { percent, timeLeft } from '../strings/index.ts';

  const { label, fraction, leftMs }: { label: string; fraction: number; leftMs?: number } = $props();
</script>

<div class="grow">
  <div class="row fine">
    <span class="grow clipped">{label}</span>
    <span class="figures">
      {fraction > 0 ? percent(fraction) : ''}{leftMs ? ` · ${timeLeft(leftMs)}` : ''}
    </span>
  </div>
  <progress value={fraction} aria-label={label}></progress>
</div>

<style>
  progress {
    margin-top: 0.2rem;
  }
</style>
