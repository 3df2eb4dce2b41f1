import type { Command } from 'commander';
import prettyBytes from 'pretty-bytes';
import { DEVICE_NAMES } from '../../core/devices.ts';
import { RUNTIME_VERSION } from '../engine/cuda-provider.ts';
import { describeDevices, faultOf, forgetDevices } from '../engine/devices.ts';
import { modelsFolder } from '../folders.ts';
import { findFfmpeg } from '../media/ffmpeg.ts';
import { starterSet } from '../models/catalogue.ts';
import { installedModels, isInstalled, isSound } from '../models/store.ts';
import { SOFTWARE } from '../software.ts';
import type { TerminalReporter } from './terminal-reporter.ts';

export function addDoctorCommand(program: Command, reporter: TerminalReporter): void {
  program
    .command('doctor')
    .description('test the devices and models anew, and say what is in use and what is missing')
    .option('--install-cuda [file]', "fetch ONNX Runtime's CUDA provider, or take it from a file")
    .action(async ({ installCuda }: { installCuda?: string | true }) => {
      if (installCuda) {
        const { installCudaProvider } = await import('../engine/install-cuda.ts');
        await installCudaProvider(installCuda === true ? undefined : installCuda, reporter);
        reporter.finish();
      }
      forgetDevices();
      const { device, gpus, refusals, threads, cudaProvider } = await describeDevices();
      const [ffmpeg, engineFault] = [findFfmpeg(), await faultOf('cpu', 0, false)];
      const hasTriedCuda = device === 'cuda' || refusals.some((refusal) => refusal.device === 'cuda');
      // A cluster's login node has no GPU, but can show which libraries the other nodes will lack.
      const cudaFault =
        cudaProvider === 'installed' && !hasTriedCuda ? await faultOf('cuda', 0, false) : undefined;
      const lacking = starterSet().filter((source) => !isInstalled(source));
      const damaged = [];
      for (const { source } of installedModels())
        if (!(await isSound(source.id, true))) damaged.push(source.id);
      const rows = [
        ['Software', `${SOFTWARE}, Node.js ${process.versions.node}, ONNX Runtime ${RUNTIME_VERSION}`],
        ['Engine', engineFault ?? 'works'],
        ['ffmpeg', ffmpeg ?? 'missing'],
        ['Machine', `${threads} cores, ${prettyBytes(process.availableMemory())} free`],
        [
          'Device',
          DEVICE_NAMES[device] +
            (gpus > 1 ? ` on ${gpus} GPUs` : gpus + refusals.length === 0 ? ', as no GPU was found' : ''),
        ],
        ...refusals.map((refusal) => [DEVICE_NAMES[refusal.device], `not used: ${refusal.reason}`]),
        ...(cudaProvider === 'unsupported'
          ? []
          : [
              [
                'CUDA provider',
                cudaProvider === 'absent'
                  ? 'not installed; --install-cuda fetches it'
                  : `installed${cudaFault ? `, but ${cudaFault}` : ''}`,
              ],
            ]),
        ['Models', `${installedModels().length} in ${modelsFolder()}`],
        ...damaged.map((id) => ['Damaged', `${id}; download or import it again`]),
        ...lacking.map(({ id }) => ['Not installed', id]),
      ];
      for (const [name, value] of rows) console.log(`${name.padEnd(15)}${value}`);
      if (!ffmpeg || engineFault !== undefined || damaged.length > 0) process.exitCode = 1;
    });
}
