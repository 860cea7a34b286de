import type { ServerResponse } from 'node:http';
import { built } from './test.ts';

export type Responder = (content: Buffer, response: ServerResponse) => void;

/** Ways in which a host spoils a download, by the words with which the page names each in a model. */
export const FAULTS = {
  'a web page': (_content, response) =>
    response.setHeader('Content-Type', 'text/html').end(built('index.html')),
  'is damaged': (content, response) =>
    response.end(content.map((byte, index) => (index === content.length >> 1 ? byte ^ 1 : byte))),
  'the connection failed': (content, response) =>
    response
      .setHeader('Content-Length', content.length)
      .write(content.subarray(0, content.length >> 1), () => response.destroy()),
  '404': (_content, response) => response.writeHead(404).end(),
} satisfies Record<string, Responder>;
