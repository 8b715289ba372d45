// Turns the packed history into lines that join like with like. page_trends.c describes the
// packing.

const ALL_SCENES = 'All scenes';
const trendMachines = data.trends?.machines ?? [];
const trendConfigs = data.trends ? records(data.trends.configs) : [];
const trendSeries = trendMachines
                        .flatMap(
                            machine => machine.series.map(
                                ([config, baseline, packed]) =>
                                    ({...trendConfigs[config], machine, baseline, packed})))
                        .filter(series => !measuresNoise(series));

const verdictNames = {
    fa: 'faster',
    sl: 'slower',
    sa: 'same',
    un: 'unclear'
};

// For each run of the series' machine: nothing, {wrong}, or {value, verdict, work, conditions}.
function samplesOf(series) {
    let level = 0, work, conditions;
    return series.samples ??= series.packed.split(',').map(field => {
        if (!field || field === 'w') return field ? {wrong: true} : null;
        const [, step, verdict, changed] = field.match(/^(-?\d+)([a-z]*)(?::(.*))?$/);
        level += Number(step);
        if (changed) [work, ...conditions] = changed.split(';');
        const value = Math.exp(level / data.trends.steps);
        return {value, verdict: verdictNames[verdict], work, conditions};
    });
}

// The default tile may change from one version to the next, which must not break a line. Tiles get
// lines of their own if one run has several; one that was asked for is also among the conditions.
function setupParts(group) {
    const parts = ['isa', 'threads'];
    const overlaps = alike => {
        const runs =
            alike.flatMap(series => samplesOf(series).flatMap((sample, run) => sample ? run : []));
        return unique(runs).length < runs.length;
    };
    const alike = [...groupBy(group, series => series.scene + settingOf(series, parts)).values()];
    return alike.some(series => series.length > 1 && overlaps(series)) ? [...parts, 'tile'] : parts;
}

// What one run has in these series, with the scenes in a fixed order.
const samplesAt = (group, run) => group
                                      .flatMap(series => {
                                          const sample = samplesOf(series)[run];
                                          return sample ? {...sample, scene: series.scene} : [];
                                      })
                                      .sort((a, b) => a.scene < b.scene ? -1 : 1);

function describeWork(times, isSpeedup) {
    const frames = unique(times.map(({work}) => parseInt(work, 10)));
    return present([
               plural(times.length, 'scene') +
                   (frames.length === 1 ? ` of ${plural(frames[0], 'frame')}` : ''),
               !isSpeedup && times[0].work.endsWith('m') && 'mean time'
           ])
        .join(', ');
}

// A point for each run that is right throughout. `timed` are the contender's times on the same
// scenes. They say what was drawn, and only points with equal `work` may be joined.
function trendPoints(group, timed) {
    const isSpeedup = group[0].baseline;
    return group[0].machine.runs.flatMap(([id, date, commit], run) => {
        const samples = samplesAt(group, run), times = samplesAt(timed, run);
        if (!samples.length || !times.length || [...samples, ...times].some(({wrong}) => wrong))
            return [];
        const drawn =
            times.map(({scene, work}) => `${scene} ${isSpeedup ? work.replace('m', '') : work}`);
        const {conditions} = times[0];
        const point = {
            x: Date.parse(date),
            y: geometricMean(samples.map(({value}) => value)),
            verdict: samples[0].verdict,
            id,
            commit,
            date,
            work: [...drawn, ...conditions].join('\n'),
            conditions,
            workText: describeWork(times, isSpeedup),
        };
        return Number.isFinite(point.x) ? point : [];
    });
}

// A step is a lasting change: up to three points before it and up to three from it on lie apart by
// more than the threshold, and by more than either side scatters. One odd run is no step.
function stepsOf(points) {
    const logs = points.map(point => Math.log(point.y));
    const extent = values => [Math.min(...values), Math.max(...values)];
    return points.flatMap((point, i) => {
        if (i < 2 || i > points.length - 2) return [];
        const sides = [logs.slice(Math.max(0, i - 3), i), logs.slice(i, i + 3)];
        const [[low, high], [nextLow, nextHigh]] = sides.map(extent);
        const gap = Math.max(nextLow - high, low - nextHigh);
        if (gap <= Math.max(Math.log(threshold), high - low, nextHigh - nextLow)) return [];
        const [before, after] = sides.map(side => geometricMean(side.map(Math.exp)));
        return {...point, change: after / before - 1};
    });
}
