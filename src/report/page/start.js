// The page's modules are embedded as text. An import map lets them import each other as "page/FILE".
{
  const sources = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-module]"));
  const imports = [...sources].map(({ dataset, textContent }) => [
    dataset.module,
    `data:text/javascript;charset=utf-8,${encodeURIComponent(`${textContent}//# sourceURL=${dataset.module}`)}`,
  ]);
  const importMap = JSON.stringify({ imports: Object.fromEntries(imports) });
  for (const [type, textContent] of [["importmap", importMap], ["module", 'import "page/main.js";']]) {
    document.head.append(Object.assign(document.createElement("script"), { type, textContent }));
  }
}
