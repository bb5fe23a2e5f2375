import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { parseReview } from '../../harness/artifacts/review.ts';
import { calls, challenge, challengeOf, satisfied, serverFile, startModel, startSkeptic, submits } from './support.ts';

test('offers challenge_agent without contacting the model', async () => {
  const model = await startModel([]);
  const { tools } = await (await startSkeptic(model.url)).listTools();
  expect(tools).toMatchObject([{ name: 'challenge_agent', inputSchema: { required: ['snapshot', 'task', 'diff'] } }]);
  expect(model.keys).toEqual([]);
});

test('reads the code, then returns the review and the tokens of every step', async () => {
  const finding = { severity: 'high', claim: 'average([]) is NaN: 0 / 0', file: 'average.js', line: 2 };
  const review = { verdict: 'ISSUES', findings: [finding], reasoning: 'Traced an empty list.' };
  const { result, text, requests } = await challenge([calls(['read_file', { path: 'average.js' }]), submits(review)]);

  expect(requests[1].messages.at(-1).content).toContain('2: return sum / list.length;');
  expect(parseReview(text, ['SATISFIED', 'ISSUES'])).toEqual({
    verdict: 'ISSUES',
    findings: [finding],
    body: expect.stringContaining(review.reasoning),
  });
  expect(result.structuredContent).toEqual({ review: text, usage: { inputTokens: 200, outputTokens: 40 } });
});

test('defaults to the built-in protocol, the first model listed and no key', async () => {
  const { requests, keys } = await challenge([submits(satisfied)]);
  const protocol = readFileSync(new URL('../../personas/skeptic/protocol.md', import.meta.url), 'utf8');
  expect(requests[0].messages[0]).toEqual({ role: 'system', content: protocol });
  expect(requests[0].model).toBe('first');
  expect(new Set(keys)).toEqual(new Set([undefined]));
});

test('takes the model and the key from the environment', async () => {
  const named = await challenge([submits(satisfied)], {}, { DF_SKEPTIC_MODEL: 'named' });
  expect(named.requests[0].model).toBe('named');
  const keyed = await challenge([submits(satisfied)], {}, { DF_SKEPTIC_API_KEY: 'dummy' });
  expect(new Set(keyed.keys)).toEqual(new Set(['Bearer dummy']));
});

test('shows the pinned protocol and every input, each in a fence it cannot close', async () => {
  const input = { protocol: 'Pinned.', diff: ' ```', evidence: '3 passed', earlier: 'Old.', refusal: 'No line 9.' };
  const [system, user] = (await challenge([submits(satisfied)], input)).requests[0].messages;
  expect(system.content).toBe('Pinned.');
  expect(user.content).toContain('## task\n\n```\nAverage a list\n```');
  expect(user.content).toContain('## diff\n\n````\n ```\n````');
  expect(user.content).toContain('## evidence\n\n```\n3 passed\n```');
  expect(user.content).toContain('## challenge\n\n```\nOld.\n```');
  expect(user.content).toContain('## refusal\n\n```\nNo line 9.\n```');
});

test('cancelling a call drops its request to the model, and the next call starts afresh', async () => {
  const cancel = new AbortController();
  const dropped = vi.fn();
  const stall = (response) => {
    response.on('close', dropped);
    cancel.abort();
  };
  const model = await startModel([stall, submits(satisfied)]);
  const skeptic = await startSkeptic(model.url);

  await expect(skeptic.callTool(challengeOf(), undefined, { signal: cancel.signal })).rejects.toThrow();
  await vi.waitFor(() => expect(dropped).toHaveBeenCalled(), 5000);
  expect((await skeptic.callTool(challengeOf())).content[0].text).toContain('verdict: SATISFIED');
  expect(model.requests[1].messages).toHaveLength(2);
});

test('exits when stdin closes, even while the model is thinking', async () => {
  const model = await startModel([() => server.stdin.end()]);
  const server = execa(process.execPath, [serverFile], {
    env: { DF_SKEPTIC_URL: model.url },
    extendEnv: false,
    timeout: 20_000,
  });
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: challengeOf() })}\n`);
  expect(await server).toMatchObject({ exitCode: 0, stdout: '' });
  expect(model.requests).toHaveLength(1);
});
