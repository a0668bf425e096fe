// Reads a list of trees of Yoga styles, and writes each node's box in its root's coordinates.
import {readFileSync} from "node:fs";
import Yoga from "yoga-layout";

const config = Yoga.Config.create();
config.setPointScaleFactor(0);

function build(tree) {
	const node = Yoga.Node.create(config);
	for (const [setter, ...values] of tree.style)
		node[setter](...values.map(value => Yoga[value] ?? value));
	tree.children.forEach((child, index) => node.insertChild(build(child), index));
	return node;
}

function boxes(tree, node, x, y) {
	const {left, top, width, height} = node.getComputedLayout();
	return [[tree.name, [x + left, y + top, x + left + width, y + top + height]],
		...tree.children.flatMap((child, index) => boxes(child, node.getChild(index), x + left, y + top))];
}

console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(tree => {
	const root = build(tree);
	root.calculateLayout();
	return Object.fromEntries(boxes(tree, root, 0, 0));
})));
