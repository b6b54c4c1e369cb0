const banners = new Map<string, HTMLElement>();

export function hideBanner(topic: string): void {
  banners.get(topic)?.remove();
  banners.delete(topic);
}

/** Shows one message for each topic above the editor. With no actions of its own, it can be dismissed. */
export function showBanner(
  topic: string,
  message: string,
  actions: Record<string, () => void> = { Dismiss: () => hideBanner(topic) },
): void {
  if (banners.get(topic)?.firstChild?.textContent === message) return;
  hideBanner(topic);
  const banner = Object.assign(document.createElement("p"), { className: "banner" });
  banner.append(Object.assign(document.createElement("span"), { textContent: message }));
  for (const [textContent, onclick] of Object.entries(actions)) {
    banner.append(Object.assign(document.createElement("button"), { type: "button", textContent, onclick }));
  }
  banners.set(topic, banner);
  document.getElementById("banners")?.append(banner);
}
