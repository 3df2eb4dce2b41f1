import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { foldedName } from '../../core/formats/file-names.ts';
import { checksumOf, digestOf } from '../checksum.ts';
import { prepareFolder } from '../export/bulk.ts';
import { decodeFinding, encodeFinding, FindingsInMemory, type Found } from '../jobs/findings.ts';
import { streamWhole, writeWhole, type Content } from '../write-whole.ts';

const LEDGER = '.tapescript';

/** Whose results have one name. It holds only digests, so the folder can be handed on. */
interface Entry {
  readonly place: string;
  readonly fingerprint: string;
  /** For each suffix, the work that the file is the result of, and its checksum as written. */
  readonly files: Partial<Record<string, { work: string; checksum: string }>>;
}

function readEntry(path: string): Entry | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Entry;
  } catch {
    // There is none, or another process is just writing it.
    return undefined;
  }
}

/** Findings that outlive an interruption, one to a line. The first line says which work they are of. */
export class Checkpoints extends FindingsInMemory {
  constructor(
    private readonly path: string,
    work: string,
  ) {
    super();
    const [head, ...lines] = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
    const kept = head === work ? lines : [];
    for (const line of kept) {
      const name = line.slice(0, line.indexOf('\t')) as keyof Found;
      super.set(name, decodeFinding(name, line.slice(name.length + 1)));
    }
    writeWhole(path, [work, ...kept, ''].join('\n'), 0o600);
  }

  override set<Name extends keyof Found>(name: Name, value: Found[Name]): void {
    super.set(name, value);
    appendFileSync(this.path, `${name}\t${encodeFinding(value)}\n`, { flush: true });
  }
}

/** The name under which one recording's results go. */
export class Claim {
  constructor(
    readonly stem: string,
    private readonly entryPath: string,
    private entry: Entry,
  ) {}

  has(suffix: string, work: string): boolean {
    return this.entry.files[suffix]?.work === work && existsSync(this.stem + suffix);
  }

  checkpoints(work: string): FindingsInMemory {
    return new Checkpoints(`${this.entryPath}.partial`, work);
  }

  dropCheckpoints(): void {
    rmSync(`${this.entryPath}.partial`, { force: true });
  }

  /** A file of that name which a person wrote or corrected is moved aside. Gives where to. */
  async write(suffix: string, work: string, content: Content): Promise<string | undefined> {
    const path = this.stem + suffix;
    let aside: string | undefined;
    if (existsSync(path) && (await checksumOf(path)) !== this.entry.files[suffix]?.checksum) {
      for (let number = 1; aside === undefined || existsSync(aside); number++)
        aside = `${path}.${number}.bak`;
      renameSync(path, aside);
    }
    await streamWhole(path, content);
    this.entry = {
      ...this.entry,
      files: { ...this.entry.files, [suffix]: { work, checksum: await checksumOf(path) } },
    };
    writeWhole(this.entryPath, JSON.stringify(this.entry));
    return aside;
  }
}

/** A folder of results, which many processes and machines may write to at once. */
export class OutFolder {
  private readonly taken = new Set<string>();

  constructor(private readonly folder: string) {
    prepareFolder(folder);
  }

  /** The recording's stem, unless that is another's: then its name with its extension, its folder or a number. */
  claim(path: string, subfolder: string, fingerprint: string): Claim {
    const place = digestOf(resolve(path));
    const { name } = parse(path);
    const names = [
      name,
      basename(path),
      `${basename(dirname(resolve(path)))}-${name}`,
      `${name}-${digestOf(place + fingerprint).slice(0, 8)}`,
    ];
    const options = names.map((each) => {
      const entryPath = join(this.folder, LEDGER, digestOf(foldedName(join(subfolder, each))).slice(0, 32));
      return { stem: join(this.folder, subfolder, each), entryPath, entry: readEntry(entryPath) };
    });
    for (const folder of [subfolder, LEDGER]) mkdirSync(join(this.folder, folder), { recursive: true });
    const fresh = { place, fingerprint, files: {} };
    const isWon = ({ entryPath }: { entryPath: string }): boolean => {
      try {
        writeFileSync(entryPath, JSON.stringify(fresh), { flag: 'wx' });
        return true;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
        throw error;
      }
    };
    // A recorder gives the next card's files the same paths, so a name is kept by content and not by path.
    const same = options.filter(({ entry }) => entry?.fingerprint === fingerprint);
    const { stem, entryPath, entry } =
      same.find((option) => option.entry?.place === place) ??
      same.find((option) => !this.taken.has(option.entryPath)) ??
      options.find(isWon) ??
      options[options.length - 1];
    this.taken.add(entryPath);
    return new Claim(stem, entryPath, entry?.fingerprint === fingerprint ? entry : fresh);
  }
}
