// Time against a generator's parameter, and where the lines cross.

// The scene's name without the swept parameter, which a scene at the default value lacks anyway.
function sweepOf(row) {
    const [generator, parameters = ''] = row.scene.split(':');
    const others =
        parameters.split(',').filter(pair => pair && !pair.startsWith(`${row.parameter}=`));
    return `${[generator, others.join(',')].filter(Boolean).join(':')} by ${row.parameter}`;
}

// Paired rounds have intervals, which must not overlap either.
function isClearLead(a, b) {
    if (Math.abs(Math.log(a.ms / b.ms)) <= Math.log(threshold)) return false;
    const [ahead, behind] = a.ms < b.ms ? [a, b] : [b, a];
    if (!a.verdict || isPeer(a) || isPeer(b)) return true;
    return behind.speedup_high > 0 && ahead.speedup_low > behind.speedup_high;
}

// Lines that run together cross by noise, so a crossing leads from one clear lead to the other.
// It lies where the straight pieces of the logarithmic plot meet.
function crossingsOf(a, b, scaleX) {
    const others = new Map(b.data.map(point => [point.x, point]));
    const gaps = a.data.filter(point => others.has(point.x))
                     .map(point => ({...point, gap: Math.log(point.y / others.get(point.x).y)}));
    const crossings = [];
    let lead = null;
    gaps.forEach((point, index) => {
        if (!isClearLead(point.row, others.get(point.x).row)) return;
        if (lead && lead.gap * point.gap < 0) {
            const before = gaps.slice(0, index).findLastIndex(other => other.gap * point.gap <= 0);
            const [from, to] = [gaps[before], gaps[before + 1]];
            const share = from.gap / (from.gap - to.gap);
            const [winner, loser] = point.gap < 0 ? [a, b] : [b, a];
            crossings.push({
                x: scaleX.between(from.x, to.x, share),
                y: from.y * (to.y / from.y) ** share,
                note: `${winner.label} overtakes ${loser.label} between ${
                    formatCount(lead.x)} and ${formatCount(point.x)}`,
            });
        }
        lead = point;
    });
    return crossings;
}

const logarithmicX = {
    type: 'logarithmic',
    between: (from, to, share) => from * (to / from) ** share
};
const linearX = {
    type: 'linear',
    between: (from, to, share) => from + (to - from) * share
};

function sweepFigure(title, group) {
    const values = unique(group.map(row => Number(row.value))).sort((a, b) => a - b);
    if (values.length < 2) return null;
    const scaleX = values[0] > 0 && values.at(-1) >= 4 * values[0] ? logarithmicX : linearX;
    const lines = [...groupBy(group, row => row.renderer)].map(
        ([name, points]) => contenderLine(
            points[0],
            points.map(row => ({x: Number(row.value), y: row.ms, row})).sort((a, b) => a.x - b.x),
            name));
    const crossings =
        lines.flatMap((a, i) => lines.slice(i + 1).flatMap(b => crossingsOf(a, b, scaleX)))
            .sort((a, b) => a.x - b.x);
    const marks = line('crossing', themeColor('ink'), crossings, ringStyle);
    const config = lineChart(
        crossings.length ? [...lines, marks] : lines,
        axisAt(group[0].parameter, values, {type: scaleX.type}),
        fittedAxis('ms per frame', coordinates(lines, 'y')));
    return chartFigure(
        'sweep', title,
        crossings.length ? 'Rings mark where lines cross.' : 'No clear lead changes hands.', config,
        markList(crossings.map(({note}) => element('li', {}, note)), 'crossing'));
}

function sweepSection() {
    const swept =
        rowsInView().filter(row => row.parameter && row.ms > 0 && getsLine(row) && !isWrong(row));
    const figures = [...groupBy(swept, sweepOf)].flatMap(
        ([name, group]) => drawModes.map(
            draw => sweepFigure(
                `${name}, ${draw}`, group.filter(row => row.draw === draw || isPeer(row)))));
    return section(
        'sweeps', 'Sweeps', `How the time follows a scene’s parameter. ${timeMeaning}.`,
        cards(figures));
}
