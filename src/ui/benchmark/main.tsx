import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BenchmarkPage } from './benchmark-page.tsx';
import { inNewWorker } from './worker.ts';
import '../styles/index.css';
import './benchmark.css';

window.inNewWorker = inNewWorker;

createRoot(document.querySelector('#root') ?? document.body).render(
  <StrictMode>
    <BenchmarkPage />
  </StrictMode>,
);
