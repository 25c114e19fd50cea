// One small task over four pages, which every surface has to finish:
//   1. fill textbox "Search the shop" with "tea" and submit it (Enter, or button "Search")
//   2. follow link "Green tea"
//   3. fill textbox "Your name" with "Ada", tick checkbox "Gift wrap", click button "Place order"
//   4. read "Order 1 confirmed" on the page titled "Thank you"

import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';

const PRODUCTS = ['Black tea', 'Green tea', 'Coffee'];

/** Puts the shop on `site`. `assertDone()` checks that the server saw the search, the product and exactly one order. */
export function serveTask(site) {
  const saw = { searches: [], products: [], orders: [], confirmations: 0 };
  const serve = (path, title, body) =>
    site.pages.set(path, (request, response) => {
      const html = body(new URL(request.url, site.origin).searchParams);
      response
        .writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' })
        .end(`<!doctype html><title>${title}</title><h1>${title}</h1>${html}`);
    });

  serve(
    '/shop',
    'Shop',
    () => '<form action=/shop/results><label>Search the shop <input name=q></label> <button>Search</button></form>',
  );
  serve('/shop/results', 'Results', (query) => {
    saw.searches.push(query.get('q'));
    return PRODUCTS.map((name, id) =>
      name.includes(query.get('q')) ? `<p><a href="/shop/product?id=${id}">${name}</a>` : '',
    ).join('');
  });
  serve('/shop/product', 'Product', (query) => {
    const product = PRODUCTS[query.get('id')];
    saw.products.push(product);
    return `<h2>${product}</h2><form method=post action=/shop/order><input type=hidden name=product value="${product}">
      <p><label>Your name <input name=name required></label><p><label><input type=checkbox name=wrap> Gift wrap</label><p><button>Place order</button></form>`;
  });
  site.pages.set('/shop/order', async (request, response) => {
    saw.orders.push(Object.fromEntries(new URLSearchParams(await text(request))));
    response.writeHead(303, { location: '/shop/thanks' }).end();
  });
  serve('/shop/thanks', 'Thank you', () => {
    saw.confirmations += 1;
    return `<p>Order ${saw.orders.length} confirmed</p><a href=/shop>Back to the shop</a>`;
  });

  return {
    startUrl: `${site.origin}/shop`,
    assertDone() {
      assert.equal(saw.searches.at(-1), 'tea');
      assert.equal(saw.products.at(-1), 'Green tea');
      assert.deepEqual(saw.orders, [{ product: 'Green tea', name: 'Ada', wrap: 'on' }]);
      assert.ok(saw.confirmations > 0, 'the confirmation was never loaded');
    },
  };
}
