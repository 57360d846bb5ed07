export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const digits = (value) => Number(value.toPrecision(3));

async function timeOnce(frames, run) {
  const reports = [];
  const began = performance.now();
  await run({ onProgress: (done) => reports.push({ done, time: performance.now() }) });
  const totalMs = performance.now() - began;
  // The ring is full, and all its memory has been touched, well before a third of a long series is done.
  const first = reports.find(({ done }) => done >= frames / 3);
  const last = reports.at(-1);
  const msPerFrame = last?.done > first?.done ? (last.time - first.time) / (last.done - first.done) : totalMs / frames;
  return { msPerFrame, totalMs, setUpMs: totalMs - frames * msPerFrame };
}

/** The steady pace of a job that reports its frames as progress, and what it takes besides. Medians, after a first run. */
export async function timeSeries(frames, rounds, run) {
  const first = await timeOnce(frames, run);
  const warm = [];
  while (warm.length < rounds) warm.push(await timeOnce(frames, run));
  const [msPerFrame, totalMs, setUpMs] = ['msPerFrame', 'totalMs', 'setUpMs'].map((key) =>
    median(warm.map((each) => each[key])),
  );
  return { frames, msPerFrame, totalMs, setUpMs, firstSetUpMs: first.totalMs - frames * msPerFrame };
}

export async function medianMs(work, rounds = 5) {
  const times = [];
  while (times.length < rounds) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times);
}
