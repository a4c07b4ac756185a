// Where in a tensor the error lies.

// In pixels: the room for the picture, the limits of a cell's side, and the side from which a number fits in.
const PICTURE = { width: 480, height: 224, leastSide: 9, mostSide: 56, sideForNumber: 40 };

function picture({ of, shape, columns, cells, wrong }) {
  const rows = Math.ceil(cells.length / columns);
  const fitting = Math.floor(Math.min(PICTURE.mostSide, PICTURE.width / columns, PICTURE.height / rows));
  const side = Math.max(PICTURE.leastSide, fitting);
  const times = (ratio) => (ratio >= data.unbounded ? "\u221e" : ratio >= 1e4 ? ratio.toExponential(0) : ratio) + "\u00d7";
  const squares = cells.map((ratio, place) => {
    const [x, y] = [(place % columns) * side, Math.floor(place / columns) * side];
    const strength = ratio > 1 ? Math.min(0.35 + Math.log10(ratio) / 16, 0.6) : 0.08 + 0.2 * ratio;
    const look = { class: `cell ${ratio > 1 ? "past" : "within"}`, "fill-opacity": strength };
    const square = svg("rect", { x, y, width: side, height: side, ...look }, svg("title", {}, `${times(ratio)} the bound`));
    const mark = side >= PICTURE.sideForNumber ? times(ratio) : ratio > 1 && "\u00d7";
    return [square, mark && svg("text", { x: x + side / 2, y: y + side / 2 + 4, class: "mark" }, mark)];
  });
  const size = shape.reduce((product, length) => product * length, 1);
  const caption =
    `The error in ${of}, of shape [${shape.join(", ")}], as a multiple of its bound. Red is past it: ` +
    `${number(wrong)} of ${counted(size, "element")}.` +
    (shape.length > 1 ? " A row is the last axis." : "") +
    (size > cells.length ? " A cell shows the worst of its elements." : "");
  return html("figure", {}, drawing(columns * side, rows * side, caption, squares), html("figcaption", {}, caption));
}
