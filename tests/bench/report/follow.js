// Clicks the oldest point of the first trend in the frame `page`, and follows its links.

const lines = [];
const loaded = () => new Promise(resolve => page.onload = resolve);
const find = selector => page.contentDocument.querySelector(selector);
const linkTo =
    (text, within) => [...within.querySelectorAll('a')].find(link => link.text.includes(text));

function firstRowOf(link) {
    const request = new XMLHttpRequest();
    request.open('GET', link.href, false);
    request.send();
    return request.responseText.split('\r\n')[1];
}

async function clickFirstPoint() {
    const canvas = find('#trends canvas');
    canvas.scrollIntoView();
    const chart = page.contentWindow.Chart.getChart(canvas),
          [ point ] = chart.getDatasetMeta(0).data;
    const {left, top} = canvas.getBoundingClientRect();
    // Chart.js handles an event in the next frame, which a headless browser need not draw.
    page.contentWindow.requestAnimationFrame = callback => setTimeout(callback);
    canvas.dispatchEvent(
        new MouseEvent('click', {clientX : left + point.x, clientY : top + point.y}));
    await new Promise(resolve => setTimeout(resolve, 1000));
    return canvas.closest('figure').querySelector('.readout');
}

async function follow() {
    lines.push(`runs: ${find('#runs tbody').children.length}`);
    const readout = await clickFirstPoint();
    lines.push(`csv: ${firstRowOf(linkTo('summary.csv', readout))}`);
    linkTo('report', readout).click();
    await loaded();
    lines.push(`report: ${page.contentWindow.location.pathname}: ${find('h1').innerText}`);
    lines.push(`its csv: ${firstRowOf(linkTo('frames.csv', find('#facts')))}`);
    linkTo('All runs', find('nav')).click();
    await loaded();
    lines.push(`back: ${find('#trends h2').innerText}`);
}

page.onload = () =>
    page.src &&
    follow().catch(error => lines.push(`error: ${error.stack}`)).then(() => finish(lines));
