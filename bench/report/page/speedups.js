// Speed-ups with their intervals as forest plots, and every contender's frame time.

// Maps a ratio to a share of the track, logarithmically, so that 2× and ½× mirror each other.
// An interval that is much wider than the estimates' spread runs off the track's end.
function ratioScale(shown) {
    const logs = name => shown.map(row => Math.log(row[name])).filter(Number.isFinite);
    const margin = 2 * Math.log(threshold) + 0.01;
    let low = Math.min(-margin, ...logs('speedup'));
    let high = Math.max(margin, ...logs('speedup'));
    const reach = (high - low) / 2;
    low = Math.max(low - reach, Math.min(low, ...logs('speedup_low')));
    high = Math.min(high + reach, Math.max(high, ...logs('speedup_high')));
    [low, high] = [low - 0.08 * (high - low), high + 0.08 * (high - low)];
    const place = ratio => (Math.log(ratio) - low) / (high - low);
    const ticks = [];
    for (const tick
             of [1, 2, 0.5, 10, 0.1, 5, 0.2, 100, 0.01, 20, 50, 3, 1.5, 0.7, 1.2, 0.8, 1.1, 0.9,
                 1.05, 0.95, 1.02, 0.98, 1.03, 0.97]) {
        const fits = place(tick) >= 0 && place(tick) <= 1;
        if (fits && ticks.every(other => Math.abs(place(other) - place(tick)) > 0.22))
            ticks.push(tick);
    }
    return {place, ticks};
}

function trackMark(scale, kind, from, to = from, text = '') {
    if (!(from > 0 && to > 0)) return null;
    const mark = element('span', {class: kind}, text);
    const [left, right] =
        [from, to].map(ratio => 100 * Math.min(1, Math.max(0, scale.place(ratio))));
    mark.style.left = `${left}%`;
    if (to !== from) mark.style.width = `${right - left}%`;
    return mark;
}

function openScene(scene) {
    show({scene});
    goTo('scene');
}

function forestRow(scale, row) {
    const name = row.scene || 'All scenes';
    const title = `${name}: ${intervalOf(row) || 'no interval'}`;
    const track = element(
        'span', {class: `track ${row.verdict}`}, trackMark(scale, 'band', 1 / threshold, threshold),
        trackMark(scale, 'unity', 1),
        trackMark(scale, 'interval', row.speedup_low, row.speedup_high),
        trackMark(scale, 'estimate', row.speedup));
    return element(
        row.scene ? 'button' : 'div', {
            class: 'row',
            title,
            ...row.scene &&
                {
                    onclick: () => openScene(row.scene)
                }
        },
        element('span', {class: 'name'}, name), track,
        element('span', {class: 'ratio'}, formatRatio(row.speedup)),
        element('span', {class: row.verdict}, row.verdict));
}

function forest(group, scale) {
    const overall = group.find(row => !row.scene);
    const shown = group.filter(row => row.scene).sort((a, b) => b.speedup - a.speedup);
    const [first] = shown;
    const ticks = scale.ticks.map(tick => trackMark(scale, 'tick', tick, tick, `${tick}×`));
    const verdicts =
        [...groupBy(shown, row => row.verdict)].map(([name, group]) => `${group.length} ${name}`);
    return figure(
        `${first.renderer} against ${first.baseline}${first.draw && `, ${first.draw}`}`,
        verdicts.join(', '),
        element(
            'div', {class: 'forest'},
            shown.length > 1 && overall &&
                element('div', {class: 'overall'}, forestRow(scale, overall)),
            element('div', {class: 'rows'}, shown.map(row => forestRow(scale, row))),
            element(
                'div', {},
                element('div', {class: 'row'}, element('span', {class: 'track'}, ticks)))));
}

function speedupSection() {
    const compared = rowsInView(configs).filter(isCompared);
    if (!compared.length) return null;
    const names = colorOrder.filter(name => compared.some(row => row.renderer === name));
    if (!names.includes(view.renderer)) view.renderer = names[0];
    const shown = compared.filter(row => row.renderer === view.renderer);
    const scale = ratioScale(shown);
    return section(
        'speedups', 'Speed-up by scene',
        'The baseline’s time over the contender’s: right of the line is faster. A dot is ' +
            'that ratio, and its bar the interval from paired rounds. Differences ' +
            `inside the shaded band (${formatCount(100 * (threshold - 1))}%) do not count. ` +
            'Choose a row to open its scene.',
        element(
            'div', {class: 'choices'},
            chooser('Contender', names, view.renderer, name => show({renderer: name}))),
        cards([...groupBy(shown, row => row.draw).values()].map(group => forest(group, scale))));
}

// Over the scenes that every contender drew, so that the bars can be compared.
function rankingSection() {
    const timed = rowsInView().filter(row => row.ms > 0 && !measuresNoise(row));
    const contenders = [...groupBy(timed, contenderOf).values()];
    if (contenders.length < 2) return null;
    const common = new Set(
        [...groupBy(timed, row => row.scene)]
            .filter(([, group]) => unique(group.map(contenderOf)).length === contenders.length)
            .map(([scene]) => scene));
    if (!common.size) return null;
    const bars = contenders
                     .map(group => ({
                              row: group[0],
                              wrong: group.some(isWrong),
                              ms: geometricMean(
                                  group.filter(row => common.has(row.scene)).map(row => row.ms)),
                          }))
                     .sort((a, b) => a.wrong - b.wrong || (lacksIntervals ? 0 : a.ms - b.ms));
    const labels = bars.map(
        bar => `${contenderOf(bar.row)}${bar.wrong ? ' (wrong)' : ''}: ${formatDigits(bar.ms)} ms`);
    const dataset = {
        label: 'ms',
        data: bars.map(bar => bar.ms),
        backgroundColor: bars.map(bar => colorOf(bar.row))
    };
    const scope = common.size > 1 ? `Geometric mean over the ${common.size} scenes that all drew` :
                                    [...common][0];
    return section(
        'ranking', 'Frame time by contender',
        `${timeMeaning}. ${
            lacksIntervals ? 'Without intervals, the bars are not ranked.' : 'Shorter is faster.'}`,
        cards(chartFigure(
            'ranking', scope, settingOf(settings.get(view.setting)?.[0] ?? timed[0]),
            barChart(labels, [dataset], axis('ms per frame', {beginAtZero: true})))));
}
