// The main job, as a program that installed the package would do it. Prints the page that it ends on.

exports.doJob = async ({ browser, renderPage, BrowserError }) => {
  const { url, options } = JSON.parse(process.env.JOB);
  const web = browser(options);
  try {
    const [field, button] = (await web.open(url)).elements;
    await web.fill(field.ref, 'thé');
    console.log(renderPage(await web.click(button.ref)));
    console.log(`screenshot: ${(await web.screenshot()).png.toString('latin1', 1, 4)}`);
    await web.click('e999').catch((error) => console.log(`refusal: ${error instanceof BrowserError}`));
  } finally {
    await web.close();
  }
};
