import 'zone.js';
import '@angular/compiler';
import {AsyncPipe} from '@angular/common';
import {HttpClient, provideHttpClient} from '@angular/common/http';
import {Component, enableProdMode, inject, provideZoneChangeDetection} from '@angular/core';
import {FormControl, FormGroup, ReactiveFormsModule, Validators} from '@angular/forms';
import {bootstrapApplication} from '@angular/platform-browser';
import {debounceTime, switchMap} from 'rxjs';
import {bug} from './shared/app.js';

class App {
  http = inject(HttpClient);
  form = new FormGroup({
    email: new FormControl('', [Validators.required, Validators.email]),
    plan: new FormControl('Free'),
    news: new FormControl(true),
  });
  search = new FormControl('');
  cities = this.search.valueChanges.pipe(debounceTime(200), switchMap((q) => this.http.get('/api/cities', {params: {q}})));
  plans = ['Free', 'Team'];
  result = '';
  help = false;
  labels = [];

  register() {
    this.http.post('/api/save', this.form.value).subscribe({
      next: () => (this.result = `Registered on the ${this.form.value.plan} plan`),
      error: () => (this.result = 'Try again later'),
    });
  }

  showHelp(event) {
    if (bug !== 'link-followed') event.preventDefault();
    this.help = true;
  }

  addLabel(event) {
    event.preventDefault();
    this.labels.push(event.target.value);
    event.target.value = '';
  }
}

Component({
  selector: '#app',
  imports: [AsyncPipe, ReactiveFormsModule],
  template: `
    <form [formGroup]="form" (ngSubmit)="register()">
      <label>Email <input formControlName="email"></label>
      @if (form.controls.email.touched && form.controls.email.invalid) { <p role="alert">Check the address</p> }
      <label for="plan">Plan</label>
      <select id="plan" formControlName="plan">@for (plan of plans; track plan) { <option [ngValue]="plan">{{ plan }}</option> }</select>
      <label><input type="checkbox" formControlName="news"> Newsletter</label>
      <button [disabled]="form.invalid">Register</button>
    </form>
    <p role="status">{{ result }}</p>
    <input [formControl]="search" placeholder="Find an office">
    <ul>@for (city of cities | async; track city) { <li>{{ city }}</li> }</ul>
    <a href="/angular/help" (click)="showHelp($event)">Help</a>
    @if (help) { <p>Write to the front desk.</p> }
    <form action="/angular/labels">
      <input placeholder="Add a label" (keydown.enter)="addLabel($event)"> <span data-testid="labels">{{ labels.join(', ') }}</span>
    </form>`,
})(App);

enableProdMode();
bootstrapApplication(App, {providers: [provideZoneChangeDetection(), provideHttpClient()]});
