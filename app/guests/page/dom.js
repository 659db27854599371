// Describes elements, and brings the document in line with a description. Text never becomes markup.

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {string} selector a name and classes, as in `div.card.wide`
 * @param {Record<string, any>} [props] attributes, `on…` handlers, `style`, `key` and `drawn`
 * @param {Child[]} children
 * @returns {Tag}
 */
export function h(selector, props = {}, ...children) {
	const [name, ...classes] = selector.split(".");
	const all = [...classes, props.class].filter(Boolean).join(" ");
	return { name, props: { ...props, class: all || null }, children: flat(children) };
}

/** @type {(child: Child) => (Tag | string)[]} An absent child keeps its place, and so do its siblings. */
function flat(child) {
	if (Array.isArray(child)) return child.flatMap(flat);
	return [child && typeof child === "object" ? child : child || child === 0 ? String(child) : ""];
}

/** @type {WeakMap<Node, Tag>} */
const shown = new WeakMap();

/** @type {(root: Element, child: Child) => void} */
export function show(root, child) {
	/** @type {(() => void)[]} */
	const after = [];
	fill(root, flat(child), after);
	after.forEach((call) => call());
}

/** @type {(parent: Element, children: (Tag | string)[], after: (() => void)[]) => void} */
function fill(parent, children, after) {
	children.forEach((child, place) => {
		const old = parent.childNodes[place];
		const node = typeof child === "string" ? text(old, child) : element(parent, old, child, after);
		if (!old) parent.append(node);
		else if (node !== old) old.replaceWith(node);
	});
	while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @type {(old: Node | undefined, data: string) => Node} */
function text(old, data) {
	if (!(old instanceof Text)) return new Text(data);
	if (old.data !== data) old.data = data;
	return old;
}

/** @type {(parent: Element, old: Node | undefined, tag: Tag, after: (() => void)[]) => Node} */
function element(parent, old, tag, after) {
	const last = old && shown.get(old);
	if (old && last === tag) return old;
	const isKept = last?.name === tag.name && last.props.key === tag.props.key;
	const space = tag.name === "svg" ? SVG : parent.namespaceURI;
	/** @type {any} */
	const node = isKept ? old : document.createElementNS(space, tag.name);
	const before = isKept ? last.props : {};
	fill(node, tag.children, after);
	for (const name in { ...before, ...tag.props }) {
		const value = tag.props[name];
		if (name === "drawn") after.push(() => value?.(node, !isKept));
		else if (name === "style") for (const key in value) node.style.setProperty(key, value[key]);
		else if (name.startsWith("on") || name === "value" || name === "checked") {
			if (node[name] !== value) node[name] = value;
		} else if (name === "key" || value === before[name]) continue;
		else if (value == null) node.removeAttribute(name);
		else node.setAttribute(name, value);
	}
	shown.set(node, tag);
	return node;
}
