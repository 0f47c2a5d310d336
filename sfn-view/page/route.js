/* global run, byId, STATUS */
/* exported lanesAround, visitsOf, showRoute, wireGraph */

// Marks the route on the graph, and lets states be chosen there.

const SVG = "http://www.w3.org/2000/svg";
/** @type {Status[]} */
const BY_GRAVITY = ["failed", "caught", "stopped", "succeeded"];
/** Below this, a graph scrolls and does not shrink. */
const LEAST_FITTING_ZOOM = 0.6;

/**
 * The branches and iterations that a visit is in, from the outermost.
 *
 * @param {Visit} visit
 * @returns {{id: number, owner: number}[]}
 */
function lanesAround(visit) {
  const { owner } = run.lanes[visit.lane];
  return owner === null ? [] : [...lanesAround(run.visits[owner]), { id: visit.lane, owner }];
}

/**
 * @param {number} state
 * @returns {number[]}
 */
function visitsOf(state) {
  return [...run.visits.keys()].filter((id) => run.visits[id].state === state);
}

/**
 * Every visit but those in other iterations of the Maps around `selected`.
 *
 * @param {Visit} selected
 * @returns {Visit[]}
 */
function visitsAlongside(selected) {
  const chosen = new Map(
    lanesAround(selected).map(({ id, owner }) => [run.visits[owner].state, id]),
  );
  return run.visits.filter((visit) =>
    lanesAround(visit).every(({ id, owner }) => {
      const { state } = run.visits[owner];
      return run.states[state].laneName === "branch" || (chosen.get(state) ?? id) === id;
    }),
  );
}

/**
 * @param {Visit[]} visits
 * @returns {Visit | undefined}
 */
function gravest(visits) {
  return BY_GRAVITY.map((status) => visits.find((visit) => visit.status === status)).find(Boolean);
}

/** @param {Visit} selected */
function showRoute(selected) {
  const visits = visitsAlongside(selected);
  const taken = new Set([`start s${run.visits[0].state} next`]);
  for (const { state, next, status } of visits) {
    if (next !== null) taken.add(`s${state} s${next} ${status === "caught" ? "catch" : "next"}`);
    else if (status === "succeeded") taken.add(`s${state} e${state} next`);
  }
  for (const edge of graphParts(".edge")) {
    const kind = edge.classList.contains("catch") ? "catch" : "next";
    edge.classList.toggle("taken", taken.has(`${edge.dataset.from} ${edge.dataset.to} ${kind}`));
  }

  const byState = Map.groupBy(visits, (visit) => visit.state);
  for (const node of graphParts(".state")) {
    const state = stateOf(node);
    const status = gravest(byState.get(state) ?? [])?.status;
    node.dataset.status = status ?? "unvisited";
    node.ariaLabel = `${run.states[state].name}: ${status ? STATUS[status].word : "Not reached"}`;
    node.ariaCurrent = String(state === selected.state);
    node.querySelector(".badge text")?.replaceChildren(status ? STATUS[status].sign : "");
  }
  const name = document.querySelector(`#s${selected.state} .name`);
  name?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/**
 * @param {() => Visit} selected
 * @param {(visit: number) => void} select
 */
function wireGraph(selected, select) {
  const visited = new Set(run.visits.map((visit) => visit.state));
  for (const node of graphParts(".state")) {
    const state = stateOf(node);
    if (!visited.has(state)) continue;
    const choose = () => {
      /** @type {(visits: Visit[]) => Visit | undefined} */
      const among = (visits) => gravest(visits.filter((visit) => visit.state === state));
      const visit = among(visitsAlongside(selected())) ?? among(run.visits);
      if (visit) select(run.visits.indexOf(visit));
    };
    node.role = "button";
    node.tabIndex = 0;
    node.append(badge(node));
    node.addEventListener("click", choose);
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose();
    });
  }
  graphParts("svg").forEach(wireZoom);
}

/** @param {SVGElement} picture */
function wireZoom(picture) {
  const width = Number(picture.getAttribute("width"));
  const fitting = () => Math.min(1, byId("graph").clientWidth / width);
  let zoom = 1;
  /** @param {number} next */
  const setZoom = (next) => {
    zoom = next;
    picture.style.width = `${Math.floor(width * zoom)}px`;
  };
  byId("zoom-in").addEventListener("click", () => setZoom(zoom * 1.25));
  byId("zoom-out").addEventListener("click", () => setZoom(zoom / 1.25));
  byId("zoom-fit").addEventListener("click", () => setZoom(fitting()));
  setZoom(Math.max(LEAST_FITTING_ZOOM, fitting()));
}

/**
 * The sign on a state's corner, so that its status does not rest on colour alone.
 *
 * @param {SVGElement} node
 * @returns {SVGElement}
 */
function badge(node) {
  const [group, circle, text] = ["g", "circle", "text"].map((tag) =>
    document.createElementNS(SVG, tag),
  );
  const right = Number(node.querySelector(".card")?.getAttribute("width"));
  group.setAttribute("class", "badge");
  group.setAttribute("transform", `translate(${right - 2} 2)`);
  circle.setAttribute("r", "8");
  group.append(circle, text);
  return group;
}

/**
 * @param {string} selector
 * @returns {SVGElement[]}
 */
function graphParts(selector) {
  return /** @type {SVGElement[]} */ ([...byId("graph").querySelectorAll(selector)]);
}

/**
 * @param {SVGElement} node
 * @returns {number}
 */
function stateOf(node) {
  return Number(node.id.slice(1));
}
