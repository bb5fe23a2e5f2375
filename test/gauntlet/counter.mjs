import { once } from 'node:events';
import { createServer } from 'node:http';

/** A loopback server that answers each request with how often its path has been asked for. */
export async function startCounter() {
  const counts = new Map();
  const server = createServer(({ url }, response) => {
    counts.set(url, (counts.get(url) ?? 0) + 1);
    response.setHeader('connection', 'close').end(String(counts.get(url)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${server.address().port}`;
  const path = '/count';
  return {
    places: { address, path, server: `http://${address}${path}` },
    of: (name) => counts.get(`${path}/${name}`) ?? 0,
    reset: () => counts.clear(),
    close: () => server.close(),
  };
}
