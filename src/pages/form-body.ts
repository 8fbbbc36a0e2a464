import { type RequestHandler, urlencoded } from 'express';

export const formBody: RequestHandler = urlencoded({ limit: '32kb' });
