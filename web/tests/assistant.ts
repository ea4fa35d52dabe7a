import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** Stands in for an OpenAI-compatible endpoint, on the loopback address. */
export class Assistant {
  /** The bodies of the requests that it has had. */
  readonly requests: string[] = [];
  /** What the model says next. Without it, the endpoint fails. */
  says?: string;

  private readonly server = createServer(async (request, response) => {
    if (request.method !== "POST" || request.url !== "/chat/completions") return response.writeHead(404).end();
    this.requests.push(await text(request));
    if (!this.says) return response.writeHead(500).end();
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: this.says } }];
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ choices }));
  });

  /** Returns the settings that lead a server to it. */
  async start(): Promise<Record<string, string>> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return { ASSAY_ASSISTANT_URL: `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`, ASSAY_ASSISTANT_MODEL: "stand-in" };
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
