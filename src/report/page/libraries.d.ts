// The libraries are plain scripts in the page, and so are global.
declare const cytoscape: typeof import("cytoscape");
declare const dagre: typeof import("@dagrejs/dagre");
declare const Chart: typeof import("chart.js").Chart;
