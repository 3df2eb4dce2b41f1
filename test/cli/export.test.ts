import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { rootMeanSquare } from '../../core/audio.ts';
import { FORMATS } from '../../core/formats/catalogue.ts';
import { ffmpeg, makeMedia } from '../support/audio.ts';
import { tapescript } from '../support/cli.ts';
import { write } from '../support/formats.ts';
import { fileWith, newFolder, SAMPLE } from '../support/paths.ts';
import { spokenIn } from '../support/projects.ts';
import { launchBrowser } from '../support/window.ts';
import { sampleProject } from '../support/workstation.ts';

async function succeed(...parameters) {
  const result = await tapescript(parameters);
  expect(result.code, result.lines.join('\n')).toBe(0);
  return result;
}

function levelIn(path, from, to) {
  const bytes = ffmpeg(['-i', path, '-ss', String(from), '-to', String(to), '-ac', '1', '-f', 'f32le', '-']);
  expect(bytes.length).toBeGreaterThan(1000);
  return rootMeanSquare(new Float32Array(Uint8Array.from(bytes).buffer));
}

test('a project goes out in every format, without what is withheld, and with its provenance', async () => {
  const [project, out] = [await sampleProject(), newFolder()];
  await succeed(
    'set',
    'sample',
    '--project',
    project,
    '--name',
    '2=John Doe',
    '--pseudonym',
    'john doe=Source A',
    '--off-record',
    '14-0:19',
    '--timecode',
    '10:00:00:00',
  );
  await succeed(
    'export',
    '--project',
    project,
    '--format',
    Object.keys(FORMATS).join(),
    '--times',
    'timecode',
    '--out',
    out,
  );
  expect(readdirSync(out)).toHaveLength(Object.keys(FORMATS).length + 1);
  for (const name of readdirSync(out))
    expect(readFileSync(join(out, name), 'utf8'), name).not.toMatch(/basement|John Doe/);
  expect(readFileSync(join(out, 'sample.txt'), 'utf8')).toMatch(/^\[10:00:05:\d\d\] Source A: I started/m);
  expect(JSON.parse(readFileSync(join(out, 'sample.provenance.json'), 'utf8'))).toMatchObject({
    source: { sha256: createHash('sha256').update(readFileSync(SAMPLE)).digest('hex') },
    steps: [{ models: { recognition: 'openai/whisper-tiny' }, settings: { language: 'auto' } }],
    review: { checkedPercent: 0 },
  });

  const html = readFileSync(join(out, 'sample.html'), 'utf8');
  const sound = fileWith('sound.webm', Buffer.from(html.match(/text\/plain">([^<]+)/)[1], 'base64'));
  expect(levelIn(sound, 14, 19)).toBeLessThan(1e-4);
  expect(levelIn(sound, 19.4, 22)).toBeGreaterThan(0.01);
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(out, 'sample.html')).href);
    await page.getByText('winter').click();
    // A word is lit for too short a time for a locator, which looks twice a second.
    await page.waitForFunction(() => document.querySelector('.now')?.textContent.includes('great'));
  } finally {
    await browser.close();
  }
});

test('a clip of a video with late sound is cut on the source’s clock, silent and black where it is off the record', async () => {
  const video = makeMedia('news.ts', [
    '-dts_delta_threshold',
    '99',
    '-f',
    'lavfi',
    '-i',
    'color=white:s=64x48:d=45',
    '-itsoffset',
    '20',
    '-i',
    SAMPLE,
    '-metadata',
    'title=Secret',
  ]);
  const [project, out] = [newFolder(), newFolder()];
  await succeed('import', video, '--project', project);
  await succeed('set', 'news', '--project', project, '--off-record', '27-28');
  await succeed('export', '--project', project, '--clip', '25-30', '--clip-format', 'mp4', '--out', out);
  const clip = join(out, 'news 00.00.25-00.00.30.mp4');
  expect([
    levelIn(clip, 0, 0.3) < 1e-3,
    levelIn(clip, 0.5, 1.9) > 0.01,
    levelIn(clip, 2.05, 2.95) < 1e-4,
  ]).toEqual([true, true, true]);
  const shades = [
    ...ffmpeg(['-i', clip, '-vf', 'fps=2:round=up,scale=1:1', '-pix_fmt', 'gray', '-f', 'rawvideo', '-']),
  ];
  expect(shades.map((shade) => (shade > 128 ? '.' : '#')).join('')).toMatch(/^\.{4,5}#{2,3}\.{3,4}$/);
  expect(readFileSync(clip, 'latin1')).not.toContain('Secret');
});

describe('convert', () => {
  const json = () =>
    fileWith('talk.json', write('json', spokenIn('bn', 'মুক্তিযুদ্ধের স্মৃতি <b>a</b> & {y}', 'র‍্যাব 東京で取材')));

  test.each(['srt', 'vtt'])('ffmpeg reads the %s, and finds no markup in it', async (format) => {
    const { stdout } = await succeed('convert', json(), '--format', format, '--no-names');
    const cues = ffmpeg(['-i', fileWith(`a.${format}`, stdout), '-c', 'text', '-f', 'srt', '-'])
      .toString()
      .replaceAll('\u2060', '');
    expect(cues).toMatch(
      /^1\s+00:00:00,500 --> \S+\s+মুক্তিযুদ্ধের স্মৃতি\s+<b>a<\/b> & \S*y\S*\s+2\s+\S+ --> \S+\s+র‍্যাব 東京で取材\s+$/,
    );
  });

  test('a PDF has fonts for Bengali and Japanese, and one in a script that they lack is refused', async () => {
    const out = newFolder();
    expect((await succeed('convert', json(), '--format', 'pdf,docx', '--out', out)).lines).toEqual([]);
    expect(
      readFileSync(join(out, 'talk.pdf'), 'latin1')
        .match(/(?<=FontName \/\w+\+)\w+/g)
        .sort(),
    ).toEqual(['NotoSans', 'NotoSansBengali', 'NotoSansJP']);
    const arabic = fileWith('a.json', write('json', spokenIn('ar', 'صباح الخير')));
    expect(await tapescript(['convert', arabic, '--format', 'pdf', '--out', out])).toMatchObject({
      code: 1,
      lines: [expect.stringContaining('Export DOCX')],
    });
    expect(readdirSync(out)).toEqual(['talk.docx', 'talk.pdf']);
  });

  test('never replaces its input, and says when the format needs what the file lacks', async () => {
    const path = json();
    expect((await tapescript(['convert', path, '--format', 'json', '--out', dirname(path)])).lines).toEqual([
      expect.stringContaining('replace an input'),
    ]);
    expect(await tapescript(['convert', fileWith('a.csv', '0,1,1'), '--format', 'srt'])).toMatchObject({
      code: 1,
      lines: [expect.stringContaining('no text')],
    });
  });
});

test('turns label the text that is there, and subtitles on timecode are moved to the start', async () => {
  const project = await sampleProject();
  const text = async () => (await succeed('export', '--project', project)).stdout;
  const put = (name, content) =>
    tapescript(['import', SAMPLE, '--transcript', fileWith(name, content), '--project', project]);
  await put(
    'a.rttm',
    'SPEAKER other 1 0 9 <NA> <NA> X <NA> <NA>\nSPEAKER sample 1 0 11 <NA> <NA> Ann <NA> <NA>\nSPEAKER sample 1 11 12 <NA> <NA> Bo <NA> <NA>',
  );
  expect(await text()).toMatch(
    /^\[00:00:00\] Ann: Good morning.*tape\.\n\n\[00:00:11\] Bo: And what.*out\.\n$/,
  );
  const srt = '1\n10:00:01,000 --> 10:00:02,000\nHello\n';
  expect(await put('a.srt', srt)).toMatchObject({
    code: 1,
    lines: [expect.anything(), expect.stringContaining('start timecode')],
  });
  await succeed('set', SAMPLE, '--project', project, '--timecode', '10:00:00:00');
  await put('a.srt', srt);
  expect(await text()).toBe('[00:00:01] Hello\n');
});
