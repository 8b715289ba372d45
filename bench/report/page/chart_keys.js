// Reads a chart's values out as text, by keyboard or by a click. A point may bring links with it.

const clamp = (value, count) => Math.max(0, Math.min(count - 1, value));

function readByKeyboard(canvas, config, readout) {
    const {labels, datasets} = config.data;
    let chosen = null;
    const choose = (datasetIndex, index) => {
        const set = datasets[datasetIndex];
        chosen = {datasetIndex, index: clamp(index, set.data.length)};
        const point = set.data[chosen.index];
        const text = config.type !== 'bar' ? pointText(set, point) :
            datasets.length > 1 ? `${labels[chosen.index]}, ${set.label}: ${formatDigits(point)}` :
                                  labels[chosen.index];
        readout.replaceChildren(...present([text, ' ', point.links?.()]));
        const chart = Chart.getChart(canvas);
        chart.setActiveElements([chosen]);
        chart.update();
    };
    config.options.onClick = (_, [hit]) => hit && choose(hit.datasetIndex, hit.index);
    config.options.onHover = (_, hits) => canvas.style.cursor = hits.length ? 'pointer' : '';
    canvas.onkeydown = event => {
        const along = {ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity}[event.key];
        const across = {ArrowUp: -1, ArrowDown: 1}[event.key];
        if (event.key === 'Enter') readout.querySelector('a')?.click();
        if (!along && !across) return;
        event.preventDefault();
        if (!chosen) return choose(0, event.key === 'End' ? Infinity : 0);
        // Bars lie on their side, so there the two directions swap.
        const swaps = config.type === 'bar' && Math.abs(along ?? 0) < Infinity;
        const [sets = 0, points = 0] = swaps ? [along, across] : [across, along];
        choose(clamp(chosen.datasetIndex + sets, datasets.length), chosen.index + points);
    };
}
