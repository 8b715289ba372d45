// The scenes, and one of them in detail.

function gallery() {
    const byScene = groupBy(rowsInView().filter(row => !isPeer(row)), row => row.scene);
    const pictures = new Map(Object.entries(data.thumbnails));
    const tile = scene => {
        const group = byScene.get(scene) ?? [];
        const best = Math.min(...group.filter(row => !isWrong(row) && !measuresNoise(row))
                                  .map(row => row.ms ?? Infinity));
        const wrong = group.some(isWrong);
        return element(
            'button', {'aria-pressed': scene === view.scene, onclick: () => show({scene})},
            pictures.has(scene) && element('img', {src: pictures.get(scene), alt: ''}),
            element(
                'span', {}, scene, wrong && element('span', {class: 'wrong'}, 'wrong'),
                Number.isFinite(best) && element('small', {}, `best ${formatDigits(best)} ms`)));
    };
    return element('div', {class: 'gallery'}, scenes.map(tile));
}

const frameAt = (row, index) => row.path_frames[index] ?? index;

// The last frame always gets a tick, however near it is to the round number before it.
function dropCrowdedLastTick({ticks}) {
    const [a, b, last] = ticks.slice(-3).map(tick => tick.value);
    if (last - b < (b - a) / 2) ticks.pop();
}

function pathFigure(shown) {
    const lines =
        shown.filter(row => row.path)
            .map(row => contenderLine(row, row.path.map((y, i) => ({x: frameAt(row, i), y}))));
    const x = axis('frame', {
        bounds: 'data',
        afterBuildTicks: dropCrowdedLastTick,
        ticks: {precision: 0, maxTicksLimit: 9, includeBounds: false}
    });
    return chartFigure(
        'path', 'Along the path', 'Each frame’s median time over the rounds.',
        lineChart(lines, x, timeAxis(coordinates(lines, 'y'))));
}

function distributionFigure(shown) {
    const point = (ms, i) => {
        const percent = data.frames.percents[i];
        return {x: percent, y: ms, note: `${percent}% within ${formatDigits(ms)} ms`};
    };
    const lines =
        shown.filter(row => row.percentiles)
            .map(row => ({...contenderLine(row, row.percentiles.map(point)), pointRadius: 0}));
    return chartFigure(
        'distribution', 'Distribution', 'All timed frames, from the fastest to the slowest.',
        lineChart(
            lines, axisAt('percentile', [0, 25, 50, 75, 90, 100]),
            timeAxis(coordinates(lines, 'y'))));
}

// The default tile follows the thread count, so a line may change its tile on the way.
function scalingFigure() {
    const model = settings.get(view.setting)?.[0];
    const timed = rows.filter(
        row => row.scene === view.scene && row.ms > 0 && row.threads && !isWrong(row) &&
            getsLine(row) && model && sharesSetting(row, model, ['shading', 'size', 'isa']));
    const counts = unique(timed.map(row => row.threads)).sort((a, b) => a - b);
    if (counts.length < 2) return null;
    const closest = group => group.find(row => sharesSetting(row, model, ['tile'])) ?? group[0];
    const lines = [...groupBy(timed, contenderOf).values()].flatMap(group => {
        const steps = [...groupBy(group, row => row.threads).values()].map(closest).sort(
            (a, b) => a.threads - b.threads);
        if (steps[0].threads !== counts[0]) return [];
        return contenderLine(group[0], steps.map(row => {
            const y = steps[0].ms / row.ms;
            return {
                x: row.threads,
                y,
                note: `${formatRatio(y)} on ${plural(row.threads, 'thread')}`
            };
        }));
    });
    const ideal = line(
        'ideal', themeColor('unclear'), counts.map(x => ({x, y: x / counts[0], note: 'linear'})),
        {borderDash: [2, 3], borderWidth: 1, pointRadius: 0});
    return chartFigure(
        'scaling', 'Thread scaling',
        `Speed against the same contender on ${plural(counts[0], 'thread')}.`,
        lineChart(
            [...lines, ideal], axisAt('threads', counts), axis('speed-up', {beginAtZero: true})));
}

function phaseFigure(profiled) {
    const colors = [palette[4], palette[2], palette[8]];
    const datasets = ['traversal', 'fill', 'waiting'].map(
        (label, i) =>
            ({label, data: profiled.map(row => row.phases[i]), backgroundColor: colors[i]}));
    if (!profiled.length) return null;
    return chartFigure(
        'phases', 'Where the time goes',
        'Averaged over the workers. Measured in a separate pass, which reading the clock slows down.',
        barChart(profiled.map(contenderOf), datasets, axis('ms per frame', {stacked: true})));
}

function workerFigure(profiled) {
    const workers = Math.max(0, ...profiled.map(row => row.shares.length));
    if (workers < 2) return null;
    const stripe = worker => ({
        label: `worker ${worker}`,
        backgroundColor: palette[worker % 2 ? 6 : 1],
        unlisted: true,
        data: profiled.map(row => 100 * (row.shares[worker] ?? 0)),
    });
    const datasets = [...Array(workers).keys()].map(stripe);
    const config = barChart(
        profiled.map(contenderOf), datasets, axis('% of the work', {stacked: true, max: 100}));
    return chartFigure(
        'workers', 'Each worker’s share',
        'A stripe for each worker. Equal stripes are an even load.', config);
}

function counterFigure(shown) {
    const counted = shown.filter(row => Number.isFinite(row.cell_visits));
    if (!counted.length) return null;
    const cell = name => row => {
        const baseline = counted.find(
            other => other !== row && other.renderer === row.baseline && other.draw === row.draw);
        const ratio = row[name] === null ? '' : formatRatio(row[name] / baseline?.[name]);
        return [formatCount(row[name]), ratio && element('small', {}, ratio)];
    };
    const columns = data.counters.filter(name => counted.some(row => row[name] > 0))
                        .map(name => ({title: name.replaceAll('_', ' '), cell: cell(name)}));
    return figure(
        'Counters', present([
                        'Exact totals over one pass of the path.',
                        counted.some(isCompared) && 'Below each is its ratio to the baseline’s.',
                        'Counters that are zero throughout are left out.'
                    ]).join(' '),
        table(
            'Counters', [{title: 'contender', text: true, cell: contenderOf}, ...columns],
            counted));
}

function slowestFigure(shown) {
    const [row] = shown.filter(row => row.command).sort((a, b) => b.slowest_ms - a.slowest_ms);
    if (!row) return null;
    return figure(
        'The slowest frame',
        `Frame ${row.slowest_frame} took ${formatDigits(row.slowest_ms)} ms with ${
            contenderOf(row)}. This command draws it.`,
        copyable(row.command));
}

function sceneSection() {
    if (!scenes.length) return null;
    const own = rowsInView().filter(row => row.scene === view.scene);
    const shown = own.filter(getsLine);
    const profiled = shown.filter(row => row.phases);
    return section(
        'scene', `Scene in detail: ${view.scene}`,
        scenes.length > 1 && 'Choose a scene to see its frames, time and work.', gallery(),
        cards(pathFigure(shown), distributionFigure(shown)),
        cards(slowestFigure(shown.length ? shown : own)),
        cards(phaseFigure(profiled), workerFigure(profiled)), cards(scalingFigure()),
        cards(counterFigure(shown)));
}

function wrongFigure(row) {
    const title = `${row.scene}: ${contenderOf(row)}`;
    const facts = [
        settingOf(row), row.wrong_pixels > 0 && plural(row.wrong_pixels, 'wrong pixel'),
        Number.isFinite(row.worst_frame) && `most in frame ${row.worst_frame}`
    ];
    return figure(
        title, present(facts).join(', '),
        row.differences &&
            element(
                'img',
                {class: 'differences', src: row.differences, alt: `Differences in ${title}`}));
}

function wrongSection() {
    const most = 24;
    const wrong = rows.filter(isWrong).sort((a, b) => !a.differences - !b.differences);
    return section(
        'wrong', 'Wrong pictures',
        'Each image is the worst frame. Red pixels show the wrong polygon, yellow ones the wrong ' +
            'colour, and blue ones differ within the tolerance.' +
            (wrong.length > most ? ` These are ${most} of ${wrong.length} wrong rows.` : ''),
        cards(wrong.slice(0, most).map(wrongFigure)));
}
