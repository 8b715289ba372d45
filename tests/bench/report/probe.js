// Says, line by line, what the report in the frame `page` has drawn.

const lines = [];
window.noteError = message => lines.push(`error: ${message}`);
const all = selector => [...page.contentDocument.querySelectorAll(selector)];

function probeAxes(name, chart) {
    for (const scale of Object.values(chart.scales)) {
        if (scale.type !== 'category' && scale.ticks.filter(tick => tick.label).length < 2)
            noteError(`${name} has an axis with one label`);
        const widths = scale.ticks.flatMap(tick => tick.label).map(label => {
            chart.ctx.font = `12px ${page.contentWindow.Chart.defaults.font.family}`;
            return chart.ctx.measureText(label).width;
        });
        if (!scale.isHorizontal() && Math.max(...widths) > scale.width)
            noteError(`${name} has a cut label`);
        const gapBefore = i => scale.getPixelForTick(i) - scale.getPixelForTick(i - 1);
        if (scale.isHorizontal() && !scale.labelRotation && widths.length === scale.ticks.length &&
            widths.some((width, i) => i && gapBefore(i) < (width + widths[i - 1]) / 2 + 1))
            noteError(`${name} has labels that run together`);
    }
}

function probeChart(canvas) {
    const name = canvas.dataset.chart, chart = page.contentWindow.Chart.getChart(canvas);
    const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
    if (!pixels.some(Boolean)) noteError(`${name} is blank`);
    const short = value =>
        value > 1e11 ? new Date(value).toISOString().slice(0, 10) : Number(value.toPrecision(3));
    const spell = point =>
        typeof point === 'number' ? short(point) : `${short(point.x)}:${short(point.y)}`;
    for (const {label, data : points} of chart.data.datasets)
        lines.push(`${name}: ${label}: ${points.map(spell).join(' ')}`);
    probeAxes(name, chart);
    for (const key of ['Home', 'End']) canvas.dispatchEvent(new KeyboardEvent('keydown', {key}));
    lines.push(`key: ${canvas.closest('figure').querySelector('.readout').innerText}`);
}

function probePage() {
    all('canvas').forEach(probeChart);
    for (const node of all(
             'h1, h2, #answer p, .notice, li, .forest .row[title], .copyable code, tbody tr'))
        lines.push(`text: ${node.innerText.replace(/\s+/g, ' ').trim()} ${node.title}`.trim());
    for (const image of all('img'))
        lines.push(`image: ${image.naturalWidth}x${image.naturalHeight}`);
    for (const table of all('.scroll')) {
        table.scrollLeft = table.scrollWidth;
        const lefts = [ table, table.querySelector('tbody th') ].map(
            node => node.getBoundingClientRect().left);
        if (lefts[1] < lefts[0] - 1) noteError('a table loses its row names');
    }
    if (page.contentDocument.documentElement.scrollWidth > 360) noteError('the page is too wide');
}

const noteScene = () => lines.push(`text: ${all('#scene h2')[0]?.innerText}`);

page.onload = () => {
    if (!page.src) return;
    probePage();
    lines.push('after choosing the last scene');
    all('.gallery button').at(-1)?.click();
    noteScene();
    all('#scene canvas').forEach(probeChart);
    lines.push('after choosing the last speed-up');
    all('.forest button').at(-1)?.click();
    noteScene();
    page.onload = () => {
        lines.push('after loading the address again');
        noteScene();
        finish(lines);
    };
    page.contentWindow.location.reload();
};
