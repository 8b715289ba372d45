// Puts the page together, and redraws the parts that depend on a choice.

const parts = [
    {build: wrongSection, name: 'Wrong pictures', needs: []},
    {build: trendSection, name: 'Trends', needs: ['trend', 'workload']},
    {build: runSection, name: 'Runs', needs: []},
    {build: speedupSection, name: 'Speed-ups', needs: ['setting', 'renderer']},
    {build: rankingSection, name: 'Times', needs: ['setting']},
    {build: sceneSection, name: 'Scenes', needs: ['setting', 'scene', 'peers']},
    {build: sweepSection, name: 'Sweeps', needs: ['setting', 'peers']},
    {build: tableSection, name: 'All rows', needs: []},
    {build: factSection, name: 'Method', needs: []},
].map(part => ({...part, holder: element('div')}));

function redraw({build, holder}) {
    const focused = holder.contains(document.activeElement) && document.activeElement;
    const scrolled = holder.querySelector('.gallery')?.scrollTop;
    eraseCharts(holder);
    holder.replaceChildren(...present([build()]));
    drawCharts(holder);
    holder.querySelector('.gallery')?.scrollTo(0, scrolled);
    if (focused)
        holder.querySelector(focused.name ? `[name="${focused.name}"]` : '[aria-pressed=true]')
            ?.focus({preventScroll: true});
}

function show(choice) {
    Object.assign(view, choice);
    writeAddress(choice);
    parts.filter(part => part.needs.some(name => name in choice)).forEach(redraw);
}

function goTo(id) {
    const heading = document.querySelector(`#${id} h2`);
    heading?.parentNode.scrollIntoView();
    heading?.focus({preventScroll: true});
}

// The address holds the choices, so these are buttons and not links to anchors.
function showControls() {
    const jumps = parts.filter(({holder}) => holder.firstChild)
                      .map(
                          ({holder, name}) =>
                              element('button', {onclick: () => goTo(holder.firstChild.id)}, name));
    const home =
        data.site?.root && element('a', {href: `${data.site.root}index.html`}, '← All runs');
    document.getElementById('controls').replaceChildren(...present([
        element('div', {class: 'jumps'}, home, jumps),
        chooser('Setting', [...settings.keys()], view.setting, setting => show({setting})),
        hasCharts && rows.some(isPeer) &&
            chooser(
                'Peers in line charts', ['hidden', 'shown'], view.peers, peers => show({peers})),
    ]));
}

function showAddress() {
    const asked = readAddress();
    parts.forEach(redraw);
    showControls();
    if (asked.has('scene') && !asked.has('trend'))
        document.getElementById('scene')?.scrollIntoView();
}

function showHeader() {
    const variants =
        unique(rows.filter(row => !isPeer(row) && !measuresNoise(row)).map(row => row.renderer));
    const subject = rows.some(isOfOtherBuild) ? 'this build against another' :
        variants.length === 2                 ? variants.join(' against ') :
        variants.length === 1                 ? variants[0] :
                                                plural(variants.length, 'variant');
    const title = `Portal traversal: ${subject} on ${plural(scenes.length, 'scene')}`;
    document.title = document.getElementById('title').textContent = title;
    const {date, machine, commit, complete, shard, shard_count: shards, warnings = []} = data.run;
    document.getElementById('byline').textContent = [
        date?.slice(0, 10),
        machine,
        variantRows.length > 0 &&
            settingOf(variantRows[0], allParts.filter(part => settingCount([part]) === 1)),
        ...unique((data.run.inputs ?? []).map(input => input.edition)),
        commit && `commit ${shortCommit(commit)}`,
        data.run.against?.commit && `against ${shortCommit(data.run.against.commit)}`,
    ].filter(Boolean).join(' · ');
    const notices = present([
        complete === false && 'This run is incomplete. Only its finished scenes are shown.',
        shards > 1 && `This is shard ${shard} of ${shards}.`,
        !hasCharts &&
            'There are no charts, because portalbench was built without Chart.js 3 or 4. ' +
                'Install libjs-chart.js, or set PORTALBENCH_CHART_JS, and build again.',
        warnings.map(warning => `Warning: ${warning}`),
    ]);
    document.getElementById('notices').append(
        ...notices.map(text => element('p', {class: 'notice'}, text)));
}

showHeader();
document.getElementById('sections').append(...parts.map(part => part.holder));
showAddress();
onhashchange = showAddress;
matchMedia('(prefers-color-scheme: dark)').onchange = () => parts.forEach(redraw);
