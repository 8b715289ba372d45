// Times and speed-ups from run to run.

const MAX_LISTED_LINES = 6;

function annotated(point, isSpeedup) {
    const value =
        isSpeedup ? `${formatRatio(point.y)}, ${point.verdict}` : `${formatDigits(point.y)} ms`;
    const note =
        present([`${value} on ${formatDate(point.date)}`, shortCommit(point.commit)]).join(', ');
    return {...point, note, links: () => runLinks(point.id)};
}

// One machine's lines: one for each setup, and for each set of scenes, frames and conditions.
function machineLines(machine, own, times) {
    const parts = setupParts(own);
    const setups = groupBy(own, series => settingOf(series, parts));
    const pieces = [...setups].flatMap(([setup, group]) => {
        const timed = times.filter(
            series => series.machine === machine && settingOf(series, parts) === setup);
        const works = [...groupBy(trendPoints(group, timed), point => point.work).values()];
        const alike = ([first]) =>
            works.filter(([other]) => `${other.conditions}` === `${first.conditions}`);
        const isAmbiguous = points =>
            alike(points).filter(([other]) => other.workText === points[0].workText).length > 1;
        return works.map(
            points => ({
                points,
                label: present([
                           (trendMachines.length > 1 || setups.size + alike(points).length === 2) &&
                               machine.name,
                           setups.size > 1 && setup,
                           ...points[0].conditions.filter(text => !setup.includes(text)),
                           (alike(points).length > 1 || points[0].workText.endsWith('mean time')) &&
                               points[0].workText,
                           isAmbiguous(points) && `from ${formatDate(points[0].date)}`
                       ]).join(', ')
            }));
    });
    return pieces.map(
        piece =>
            ({...piece, points: piece.points.map(point => annotated(point, own[0].baseline))}));
}

function trendLines(group, times) {
    const pieces = [...groupBy(group, series => series.machine)].flatMap(
        ([machine, own]) => machineLines(machine, own, times));
    const newest = [...pieces].sort((a, b) => b.points.at(-1).x - a.points.at(-1).x);
    return pieces.map(
        (piece, index) => line(piece.label, palette[(index + 1) % palette.length], piece.points, {
            pointRadius: piece.points.length > 60 ? 1 : 3,
            unlisted: newest.indexOf(piece) >= MAX_LISTED_LINES,
        }));
}

function dateAxis(dates) {
    const [first, last] = rangeOf(dates);
    const span = last - first, hour = 3600e3;
    const [from, to] = span > 72 * hour ? [0, 10] : span > hour / 6 ? [5, 16] : [11, 19];
    const callback = time => new Date(time).toISOString().slice(from, to).replace('T', ' ');
    const margin = Math.max(span / 20, 2000);
    const ticks = span < 4000 ? [first - 1000, last + 1000] : [first, first + span / 2, last];
    return axisAt(
        'date (UTC)', ticks,
        {min: first - margin, max: last + margin, ticks: {callback, maxRotation: 0}});
}

function trendFigure(title, group, times) {
    const lines = trendLines(group, times);
    const isSpeedup = group[0].baseline;
    const runs = unique(lines.flatMap(({data: points}) => points.map(point => point.id))).length;
    if (!runs) return null;
    const caption =
        `${plural(runs, 'run')}${trendMachines.length > 1 ? '' : ` on ${trendMachines[0].name}`}`;
    const steps = lines.flatMap(({data: points}) => stepsOf(points))
                      .map(point => ({
                               ...point,
                               note: `${point.change > 0 ? '+' : '−'}${
                                   Math.abs(100 * point.change).toFixed(1)}% to ${point.note}`
                           }));
    const marks = line('step', themeColor('ink'), steps, ringStyle);
    const values = coordinates(lines, 'y');
    const y =
        isSpeedup ? fittedAxis('speed-up', [1, ...values]) : fittedAxis('ms per frame', values);
    const items = steps.map(
        step => element('li', {}, `Step of ${step.note} `, runLinks(step.id, ['report.html'])));
    return chartFigure(
        isSpeedup ? 'speedup-trend' : 'trend', title, caption,
        lineChart(steps.length ? [...lines, marks] : lines, dateAxis(coordinates(lines, 'x')), y),
        markList(items, 'step'));
}

// This run's shading and size if it has a past, and otherwise those of the most runs.
function chooseWorkload(byWorkload) {
    if (byWorkload.has(view.workload)) return;
    const runCount = name => Math.max(...unique(
        (byWorkload.get(name) ?? []).map(({packed}) => packed.split(',').filter(Boolean).length)));
    const own = rows.map(workloadOf)[0];
    view.workload = runCount(own) > 1 ?
        own :
        [...byWorkload.keys()].sort((a, b) => runCount(b) - runCount(a))[0];
}

const workloadParts = ['shading', 'size', 'views', 'depth'];
const workloadOf = series => settingOf(series, workloadParts);

function failureNotice() {
    const failed = allRuns.filter(run => run.wrong > 0);
    return failed.length > 0 &&
        element(
               'p', {class: 'notice'},
               element(
                   'span', {class: 'wrong'},
                   `${plural(failed.length, 'run')} drew a wrong picture`),
               `, most recently on ${formatDate(failed[0].date)}. Wrong rows are in no trend. `,
               runLinks(failed[0].id, ['report.html']));
}

function trendSection() {
    const byWorkload = groupBy(trendSeries.filter(series => !isPeer(series)), workloadOf);
    if (!byWorkload.size || !hasCharts) return null;
    chooseWorkload(byWorkload);
    const [model] = byWorkload.get(view.workload);
    const alike = trendSeries.filter(series => sharesSetting(series, model, workloadParts));
    const names = [ALL_SCENES, ...unique(alike.map(series => series.scene).filter(Boolean))];
    if (!names.includes(view.trend)) view.trend = ALL_SCENES;
    const isAll = view.trend === ALL_SCENES;
    const times = groupBy(
        alike.filter(series => !series.baseline && (isAll || series.scene === view.trend)),
        contenderOf);
    const speedups = groupBy(
        alike.filter(series => series.baseline && series.scene === (isAll ? '' : view.trend)),
        series => `Speed-up of ${series.renderer} over ${series.baseline}${
            series.draw && `, ${series.draw}`}`);
    return section(
        'trends', 'Trends',
        'Typical frame time and speed-ups from run to run, as geometric means over the scenes. A line ' +
            'joins only runs of one machine that drew the same scenes and frames with the same options. Rings mark lasting steps.' +
            (data.site ? ' Choose a point for its report and CSV files.' : ''),
        element(
            'div', {class: 'choices'},
            chooser('Trend of', names, view.trend, trend => show({trend})),
            chooser(
                'Workload', [...byWorkload.keys()], view.workload, workload => show({workload}))),
        failureNotice(),
        cards([...times].map(([contender, group]) => trendFigure(contender, group, group))),
        cards([...speedups].map(
            ([title, group]) =>
                trendFigure(title, group, times.get(contenderOf(group[0])) ?? []))));
}
