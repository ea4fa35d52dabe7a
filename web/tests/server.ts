import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const root = resolve(import.meta.dirname, "../..");

const binary = process.env.ASSAY_BINARY ?? join(root, "bin/assay");

/** The real binary, serving a folder of its own. */
export class Server {
  readonly dir = mkdtempSync(join(tmpdir(), "assay-web-"));
  readonly token = "the-first-admins-token";
  url = "";
  /** The sign-in link that it has printed. */
  link = "";
  private process?: ChildProcess;

  /** Serves the shop example with some files written over it, or only those files if they have an assay.yaml. */
  async start(files: Record<string, string> = {}, env: Record<string, string> = {}) {
    if (!files["assay.yaml"])
      cpSync(join(root, "examples/shop"), this.dir, { recursive: true, filter: (path) => !/\/(\.assay|warehouse)$/.test(path) });
    for (const [name, text] of Object.entries(files)) this.put(name, text);
    await this.serve(env);
  }

  /** Serves the folder as it is. */
  async serve(env: Record<string, string> = {}, flags: string[] = []) {
    const child = spawn(binary, ["serve", this.dir, "--addr", "127.0.0.1:0", "--log-level", "error", ...flags], {
      env: { ...process.env, ASSAY_TOKEN: this.token, AWS_EC2_METADATA_DISABLED: "true", ...env },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      this.link = /^Sign in: (.*)/.exec(line)?.[1] ?? "";
      if (this.link) break;
    }
    child.stdout.resume();
    if (!this.link) throw new Error("The server did not start.");
    this.url = new URL(this.link).origin;
  }

  put(name: string, text: string) {
    mkdirSync(dirname(join(this.dir, name)), { recursive: true });
    writeFileSync(join(this.dir, name), text);
  }

  /** Calls the API as an admin, as in api("POST /rules", {...}), and throws if it refuses. */
  async api(request: string, body?: unknown) {
    const [method, path] = request.split(" ");
    const headers = { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" };
    const answer = await fetch(`${this.url}/api${path}`, { method, headers, body: body === undefined ? undefined : JSON.stringify(body) });
    if (!answer.ok) throw new Error(`${request}: ${answer.status} ${await answer.text()}`);
    return answer.status === 204 ? undefined : answer.json();
  }

  /** Returns a run, a load or a task once it has ended. */
  async ended(path: string) {
    for (; ; await setTimeout(50)) {
      const found = await this.api(`GET ${path}`);
      if (found.status !== "RUNNING") return found;
    }
  }

  /** Runs some rules, or all, to their end. */
  async run(...rules: string[]) {
    const { runs } = await this.api("POST /runs", { rules });
    return Promise.all(runs.map(({ id }: { id: string }) => this.ended(`/runs/${id}`)));
  }

  async load(pipeline: string, options = {}) {
    return this.ended(`/loads/${(await this.api(`POST /pipelines/${pipeline}/loads`, options)).id}`);
  }

  async stop() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
    rmSync(this.dir, { recursive: true, force: true });
  }
}
