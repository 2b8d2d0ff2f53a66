// The viewer, which steps through the pictures of one sequence.

import {all, one, onPress} from './dom.js';

const viewer = one(HTMLDialogElement, '#viewer');
const stage = one(HTMLElement, '#viewer-stage');
const viewedImage = one(HTMLImageElement, '#viewer-image');

/** @type {HTMLButtonElement[]} */
let thumbnails = [];
let viewedIndex = 0;

export function startViewer() {
  onPress('.zoom', openViewer);
  onPress('#viewer-previous', () => viewPicture(viewedIndex - 1));
  onPress('#viewer-next', () => viewPicture(viewedIndex + 1));
  onPress('#viewer-size', () => setFullSize(!isFullSize()));
  viewedImage.addEventListener('click', toggleSizeAt);
  viewer.addEventListener('click', ({target}) => {
    if (target === viewer) viewer.close(); // the backdrop
  });
  // On the document, since a button that becomes disabled loses the focus.
  document.addEventListener('keydown', stepByKey);
  addEventListener('popstate', () => viewer.close());
}

/** @param {HTMLButtonElement} thumbnail */
function openViewer(thumbnail) {
  thumbnails = all(HTMLButtonElement, '.zoom', thumbnail.closest('.sequence') ?? document);
  viewPicture(thumbnails.indexOf(thumbnail));
  // Fitted to a phone, a picture is no larger than its thumbnail.
  setFullSize(matchMedia('(max-width: 720px)').matches);
  viewer.showModal();
  stage.scrollTo(0, 0);
}

/** @param {number} index */
function viewPicture(index) {
  const thumbnail = thumbnails[index];
  if (!thumbnail) return;
  viewedIndex = index;
  const {src, alt} = one(HTMLImageElement, 'img', thumbnail);
  viewedImage.src = src;
  viewedImage.alt = alt;
  one(HTMLElement, '#viewer-caption').textContent = `${thumbnail.title} (${index + 1} of ${thumbnails.length})`;
  one(HTMLButtonElement, '#viewer-previous').disabled = index === 0;
  one(HTMLButtonElement, '#viewer-next').disabled = index === thumbnails.length - 1;
}

/** @param {KeyboardEvent} event */
function stepByKey(event) {
  const panning = isFullSize() && event.target === stage;
  if (!viewer.open || panning || event.altKey || event.metaKey) return;
  if (event.key === 'ArrowLeft') viewPicture(viewedIndex - 1);
  if (event.key === 'ArrowRight') viewPicture(viewedIndex + 1);
}

function isFullSize() {
  return stage.classList.contains('full');
}

/** @param {boolean} full */
function setFullSize(full) {
  stage.classList.toggle('full', full);
  one(HTMLElement, '#viewer-size').textContent = full ? 'Fit' : 'Full size';
}

/**
 * Changes the size, and brings the point that was clicked to the middle.
 * @param {MouseEvent} event
 */
function toggleSizeAt(event) {
  const x = event.offsetX / viewedImage.width;
  const y = event.offsetY / viewedImage.height;
  setFullSize(!isFullSize());
  stage.scrollTo(x * viewedImage.width - stage.clientWidth / 2, y * viewedImage.height - stage.clientHeight / 2);
}
