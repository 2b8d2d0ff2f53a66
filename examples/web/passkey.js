const status = /** @type {HTMLElement} */ (document.querySelector('[role=status]'));

/**
 * Gets a challenge from a URL, and posts the authenticator's answer there. It reports whether the server took that.
 * @param {string} url
 * @param {(options: any) => Promise<Credential | null>} answer
 */
async function meetChallenge(url, answer) {
  const options = await (await fetch(url)).json();
  const credential = await answer(options).catch(() => null);
  const response = credential && await fetch(url, {method: 'POST', body: JSON.stringify(credential)});
  if (response?.ok) return true;
  status.textContent = response?.status === 401 ? await response.json() : 'That passkey did not work.';
  return false;
}

document.querySelector('#add-passkey')?.addEventListener('click', async () => {
  const added = await meetChallenge('/admin/passkey', options =>
    navigator.credentials.create({publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(options)}));
  if (added) status.textContent = 'The passkey was added.';
});

document.querySelector('#use-passkey')?.addEventListener('click', async () => {
  const signedIn = await meetChallenge('/sign-in/passkey', options =>
    navigator.credentials.get({publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(options)}));
  if (signedIn) location.assign('/admin');
});
