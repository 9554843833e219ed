import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Deployment, deploymentIn, secretNamesIn } from './wrangler-output.ts';

interface WranglerOptions {
  /** The folder with wrangler.toml. */
  dir: string;
  /** A named environment of that file. */
  env?: string;
  signal: AbortSignal;
}

interface Call {
  deployment?: Deployment;
  variables?: Record<string, string>;
  input?: string;
  captures?: boolean;
}

/** The wrangler that is installed with this package. It keeps the terminal, for its login and its questions. */
export class Wrangler {
  readonly #options: WranglerOptions;

  constructor(options: WranglerOptions) {
    this.#options = options;
  }

  async dryRun(): Promise<void> {
    await this.#run(['deploy', '--dry-run']);
  }

  async deploy(): Promise<Deployment> {
    const scratch = mkdtempSync(join(tmpdir(), 'edgecrawl-deploy-'));
    // Cloudflare's own builds name a file or folder for this record, and read it afterwards.
    const { WRANGLER_OUTPUT_FILE_PATH: givenFile, WRANGLER_OUTPUT_FILE_DIRECTORY: givenFolder } = process.env;
    const file = resolve(
      this.#options.dir,
      givenFile || join(givenFolder || scratch, `wrangler-output-${Date.now()}.json`),
    );
    const read = (): string => (existsSync(file) ? readFileSync(file, 'utf8') : '');
    try {
      const earlier = read().length;
      await this.#run(['deploy'], { variables: { WRANGLER_OUTPUT_FILE_PATH: file } });
      const deployment = deploymentIn(read().slice(earlier));
      if (!deployment) throw new Error('wrangler stopped without deploying.');
      return deployment;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  /** Throws unless wrangler gave a list: an unclear answer must not pass for an empty one. */
  async secretNames(deployment: Deployment): Promise<string[]> {
    const args = ['secret', 'list', '--format', 'json'];
    // A quieter level would hide the list.
    const names = secretNamesIn(
      await this.#run(args, { deployment, captures: true, variables: { WRANGLER_LOG: 'log' } }),
    );
    if (!names) throw new Error('`wrangler secret list` printed no list.');
    return names;
  }

  async putSecret(deployment: Deployment, name: string, value: string): Promise<void> {
    await this.#run(['secret', 'put', name], { deployment, input: value });
  }

  async #run(args: string[], { deployment, variables, input, captures }: Call = {}): Promise<string> {
    const { dir, env, signal } = this.#options;
    // Cloudflare's builds can give the Worker another name than the file does, and only `deploy` knows of it.
    const target = deployment?.isRenamed ? ['--name', deployment.name] : env ? ['--env', env] : [];
    const child = spawn(process.execPath, [programPath(), ...args, ...target], {
      cwd: dir,
      env: { ...process.env, ...variables },
      stdio: [input === undefined ? 'inherit' : 'pipe', captures ? 'pipe' : 'inherit', 'inherit'],
      signal,
    });
    let output = '';
    child.stdout?.setEncoding('utf8').on('data', (text) => (output += text));
    // If wrangler ends before it reads, its status says so.
    child.stdin?.on('error', () => undefined).end(input);
    const [status] = await once(child, 'close');
    if (status !== 0) throw new Error(`\`wrangler ${args.slice(0, 2).join(' ')}\` failed, as shown above.`);
    return output;
  }
}

function programPath(): string {
  const require = createRequire(import.meta.url);
  return join(dirname(require.resolve('wrangler/package.json')), require('wrangler/package.json').bin.wrangler);
}
