import { setTimeout } from "node:timers/promises";

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

export const median = (values) => percentile(values, 0.5);

/** Runs the jobs in turn, again and again, so that a slow spell of the machine hits all alike. Returns each one's results. */
export async function inTurn(rounds, jobs) {
  const results = jobs.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, job] of jobs.entries()) results[index].push(await job());
  return results;
}

/** As `timed`, but what the job leaves to be done between two calls has its time, and is not charged to the next. */
export const timedApart = (job) => async () => {
  const ms = await timed(job)();
  await setTimeout(30);
  return ms;
};

export const timed = (job) => async () => {
  const began = performance.now();
  await job();
  return performance.now() - began;
};
